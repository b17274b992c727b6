"""What every language's reader of facts for the graph is written with."""
