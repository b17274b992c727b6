"""Facts are the scopes, bindings, calls and imports of one file, in terms of no one language."""
