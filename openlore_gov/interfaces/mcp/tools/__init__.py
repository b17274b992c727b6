"""The questions that agents ask, each answered as JSON. The MCP server and commands share them."""
