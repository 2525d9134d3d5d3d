"""Shares folders of records between repositories: fetching a pack, fitting it in, and updating it."""
