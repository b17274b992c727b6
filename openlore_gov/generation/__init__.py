"""Writing specs from code, with a model."""
