"""Finding code and prose by words, and by meaning where a model is set up."""
