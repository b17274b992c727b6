#!/usr/bin/env bash
# Installs the tool into $RUNNER_TEMP/openlore-gov, with the Python that $PYTHON names.
set -eu

action=$(dirname "$0")
source="$action/../.."
venv="$RUNNER_TEMP/openlore-gov"

fail() {
  echo "::error title=openlore could not run::It could not be installed. $1"
  exit 2
}

# The default may be too old, as on Ubuntu 22.04. Hosted runners have others in their tool cache.
find_python() {
  local candidates=("${PYTHON:-python3}") candidate
  if [ "${candidates[0]}" = python3 ]; then
    candidates+=(python3.{11..15} "${RUNNER_TOOL_CACHE:-}"/Python/3.*/*/bin/python3)
  fi
  for candidate in "${candidates[@]}"; do
    if "$candidate" -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return 0
    fi
  done
  return 1
}

pip_install() {
  "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check "$@" ||
    fail "pip failed. It needs to reach PyPI."
}

if [ -x "$venv/bin/openlore-gov" ]; then
  exit 0 # An earlier step of this job has installed it.
fi
python=$(find_python) || fail "It needs Python 3.11 or later, with venv. Name one with the input python."
"$python" -I -m venv "$venv" || fail "Python could not make a virtual environment."
pip_install --constraint "$source/requirements.lock" --requirement "$action/requirements.txt"
pip_install --no-deps "$source"
