"""Shares folders of records between repositories.

`proposals` is the way in. `fetching` reads a pack, and `fitting` adapts its records to this repository.
`plan` works out the writes, by `merging` each record with the state that the `manifest` remembers.
"""
