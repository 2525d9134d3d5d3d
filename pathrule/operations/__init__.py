"""Reads and writes records, for the command line, the MCP server and the page."""
