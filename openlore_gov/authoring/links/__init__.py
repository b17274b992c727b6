"""Suggesting, writing, repairing and replaying links, and acknowledging gaps."""
