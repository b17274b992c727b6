"""Every grammar that has no folder of its own."""
