"""The gates: which two snapshots each hook and command compares, and what it adds to drift."""
