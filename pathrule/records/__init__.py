"""Records as files: their model, reading and editing them, and the store that holds them."""
