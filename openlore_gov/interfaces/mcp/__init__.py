"""The MCP server: the tools over stdio, on the official SDK."""
