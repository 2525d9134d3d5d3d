"""Choosing the records that a context should get, and wording them."""
