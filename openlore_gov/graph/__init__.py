"""The call graph, and what is read off it."""
