"""Questions whose answer is source code: signatures, skeletons, bodies and imports."""
