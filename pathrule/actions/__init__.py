"""Turns a tool call into actions: what it would read, write and run, worked out without doing it."""
