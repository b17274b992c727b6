"""Readers for what code is held to: OpenSpec, links, acknowledgements and ADRs."""
