"""What git remembers of the repository and its records."""
