"""The verdict on two snapshots."""
