"""Changes to clients' files: our own hooks and server, other servers, and the companions."""
