"""Code given on the command line, followed as far as it plainly names files and commands."""
