"""Putting our entries into the files of the agents' hosts, and taking them out."""
