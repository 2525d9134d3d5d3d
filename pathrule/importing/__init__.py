"""Moves records in and out: instruction files, other stores, git's history, and export."""
