"""Questions that are answered by searching code, specs and ADRs."""
