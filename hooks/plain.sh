openlore_gov @HOOK@ -- "$@" || exit
