"""The MCP server. It converts arguments and results, and the workspace decides."""
