"""Writing specs from code with a model, verifying and auditing them, and proposing changes."""
