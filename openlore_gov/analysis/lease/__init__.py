"""The Epistemic Lease: how far an agent can still trust what it was told."""
