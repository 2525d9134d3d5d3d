"""What a tool call would do to files, worked out without touching them."""
