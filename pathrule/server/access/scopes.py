"""What a token may allow, by the names that an OAuth issuer gives to it."""

READ, WRITE = "records:read", "records:write"
SCOPES = [READ, WRITE]
