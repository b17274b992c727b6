"""Decisions: recording, reviewing, and writing them back to specs and ADRs."""
