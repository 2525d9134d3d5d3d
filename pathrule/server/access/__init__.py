"""Who may use the server over HTTP: static tokens, and those of an OAuth issuer."""
