"""The guard: checking an agent's edits and shell commands against the rules before they run."""
