"""Reads and writes a record's YAML header, as people really type it."""
