"""The call graph: building its index, and the questions that it answers."""
