"""The names of the presets, for commands that need not load the tools."""

# The last four are the npm tool openlore's, with those of their tools that exist here.
PRESETS = (
    "full",
    "minimal",
    "navigation",
    "substrate",
    "memory",
    "verify",
    "coordination",
    "federation",
)
