"""The door for coding agents: their hooks come in here."""
