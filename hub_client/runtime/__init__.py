"""Using enabled skills: their cost in context, the sandbox and the MCP server."""
