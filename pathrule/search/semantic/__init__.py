"""Search by meaning. It is optional, set up only in the user's own config, and never used by a hook."""
