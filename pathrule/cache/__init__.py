"""Reads the compiled records of a work tree. `pathrule.index` builds them."""
