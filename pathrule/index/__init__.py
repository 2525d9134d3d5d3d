"""Records -> cache."""
