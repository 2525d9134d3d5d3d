"""Judging a diff (gate 3) or one planned action, outside a hook."""
