openlore_input=
while IFS= read -r openlore_line; do
    openlore_input="$openlore_input${openlore_input:+
}$openlore_line"
done
# The rest of this hook gets the same input.
[ -z "$openlore_input" ] || exec <<OPENLORE_INPUT
$openlore_input
OPENLORE_INPUT
printf '%s\n' "$openlore_input" | openlore_gov @HOOK@ -- "$@" || @STOP@
