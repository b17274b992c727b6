"""Questions about a work tree: where to start, what governs some code, and what a change risks."""
