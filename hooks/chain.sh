# openlore-gov moved the hook that was here, as it could not add lines to it.
openlore_kept="${0%/*}.kept/@HOOK@"
[ ! -x "$openlore_kept" ] || exec "$openlore_kept" "$@"
