"""Briefings: what governs a piece of code."""
