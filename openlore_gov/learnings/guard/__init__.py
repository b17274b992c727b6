"""Rules on what an agent is about to do."""
