"""Programs that need more than a table row. Each module is loaded when a row names it."""
