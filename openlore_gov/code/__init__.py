"""From a blob of source code to its symbols and their fingerprints."""
