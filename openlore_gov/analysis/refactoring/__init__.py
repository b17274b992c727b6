"""Questions about what to refactor, and what is safe to refactor or delete."""
