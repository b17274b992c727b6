"""C. Its fingerprints follow the rules of C++."""
