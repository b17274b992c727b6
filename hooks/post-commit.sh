# A rebase runs this for every commit. Their notes follow in post-rewrite, all at once.
openlore_dir=$(git rev-parse --git-dir)
if [ ! -d "$openlore_dir/rebase-merge" ] || [ -e "$openlore_dir/openlore-receipt" ] ||
    [ -n "${OPENLORE_HOOK_PROBE-}" ]; then
    openlore_gov @HOOK@ || @STOP@
fi
