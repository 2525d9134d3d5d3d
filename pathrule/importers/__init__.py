"""Reads other tools' files as drafts of records. Nothing here writes: `pathrule.operations` saves them."""
