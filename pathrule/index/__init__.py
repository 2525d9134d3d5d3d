"""Keeps each work tree's cache in step with its record files."""
