"""What the formats other than OpenSpec tell of where a requirement's code is.

Each kind of evidence is a module whose `pointers` yields `Pointer`s.
"""
