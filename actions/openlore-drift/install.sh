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
  "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check "$@"
}

# Most of the tool's dependencies are left out on purpose, so pip need not list them.
# Only wheels are taken: building a library takes minutes, and runs tools that no lock file pins.
install_locked() {
  pip_install --no-warn-conflicts --only-binary :all: \
    --constraint "$source/requirements.lock" --requirement "$action/$1"
}

has_model_libraries() {
  "$venv/bin/python" -I -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("anthropic"))'
}

# An earlier step of this job may have installed it.
if [ ! -x "$venv/bin/openlore-gov" ]; then
  python=$(find_python) || fail "It needs Python 3.11 or later, with venv. Name one with the input python."
  "$python" -I -m venv "$venv" || fail "Python could not make a virtual environment."
  { install_locked requirements.txt && pip_install --no-deps "$source"; } ||
    fail "pip failed. It needs to reach PyPI, and to find wheels for this runner and Python."
fi

shopt -s nocasematch
if [[ "${USE_LLM:-}" =~ ^(true|t|yes|y|on|1)$ ]] && ! has_model_libraries; then
  # The verdict needs no model, so the job goes on. Its report says that none answered.
  install_locked requirements-model.txt || echo "openlore: the libraries for a model could not be installed."
fi
