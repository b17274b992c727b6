"""Comparing two snapshots, to find where code and its specs or ADRs have drifted apart."""
