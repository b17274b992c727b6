"""Questions about a change: what differs, what it risks, and which tests to run."""
