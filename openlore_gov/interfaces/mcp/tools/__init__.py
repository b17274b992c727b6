"""The tools for agents. Each takes checked arguments, calls one operation and shapes JSON."""
