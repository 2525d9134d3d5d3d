"""The activity log: what agents were told, what was stopped, and what was written.

`reading` and `stats` report from it. `recording` and `notes` add what the hook cannot see.
"""
