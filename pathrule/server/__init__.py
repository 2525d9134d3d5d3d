"""The MCP server: a thin front end on the operations, over stdio or HTTP."""
