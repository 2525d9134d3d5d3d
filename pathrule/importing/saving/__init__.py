"""Saves drafts as records, and keeps those of earlier imports in step with their sources."""
