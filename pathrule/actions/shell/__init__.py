"""The shell scanner: what a command line would do, worked out without running it."""
