"""Questions that follow calls from a function: paths, subgraphs, impact and claims."""
