"""Reading source code: symbols and fingerprints for the gate, and facts to resolve names with."""
