"""Folders of records that repositories share: fetching one, fitting it in, and merging its updates."""
