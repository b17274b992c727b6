"""The tests of scenarios: finding them, and writing those that are missing."""
