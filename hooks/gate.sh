# >>> openlore-gov: written by `openlore-gov hooks install`, which replaces these lines.
openlore_gov() {
    # The path is kept in git's config: a GUI client has a bare PATH, and this file may be shared.
    openlore_python=$(git config --get openlore.python) || openlore_python=
    #shared: [ -n "$openlore_python" ] || return 0 # This repository did not ask for the gate.
    if [ -x "$openlore_python" ]; then
        "$openlore_python" -P -m openlore_gov hooks run "$@"
    elif command -v openlore-gov >/dev/null 2>&1; then
        openlore-gov hooks run "$@"
    else
        echo "openlore: could not run: openlore-gov was not found." >&2
        echo "Install it, then run: openlore-gov hooks install" >&2
        return 2
    fi
}
#call:
# <<< openlore-gov
