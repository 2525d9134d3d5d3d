"""Moves records in and out: instruction files, other stores, git's history, and export.

`run` is the way in for an import, which has three steps:

1. `instructions` or `stores` reads the source as `drafts`. `selection` decides which of them does.
2. `saving` compares the drafts with the records, and plans the writes. `suggestions` adds narrower scopes.
3. `moving` removes the sources, if asked to. `report` is what the user gets.

`export` and `learning` stand by themselves.
"""
