"""Which two snapshots each gate compares."""
