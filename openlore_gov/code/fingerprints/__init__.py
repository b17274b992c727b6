"""Cuts a file into symbols and fingerprints them, by the rules in its language's folder."""
