"""Judging actions and changes against rules, before a call and after it."""
