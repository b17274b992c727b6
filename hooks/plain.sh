openlore_gov @HOOK@ -- "$@" || @STOP@
