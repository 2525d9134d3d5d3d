"""The exceptions that every gate honours: for a line, and for a while. Each loads only where it is used."""
