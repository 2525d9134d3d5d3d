"""Windsurf, which is now Devin Desktop. Its agent was Cascade, and is now Devin Local."""
