"""Adds, updates, removes and lists packs. A change is a proposal first, so that it can be shown."""
