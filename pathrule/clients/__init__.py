"""One folder a client: a light translator for its hooks, and an installer."""
