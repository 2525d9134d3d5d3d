"""Saves what the importers read, and keeps it in step with its sources. `run` is the way in."""
