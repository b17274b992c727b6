"""Answering the hooks that coding agents call at a session, a prompt, a reply and a tool call."""
