"""Reads a pack into memory, from a folder, git or an archive. `contents.fetch` is the way in."""
