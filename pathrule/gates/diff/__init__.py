"""The diff gate: judges a work tree, the staged files or a branch, for `pathrule check`."""
