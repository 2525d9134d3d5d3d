"""Records as files: their model, reading and editing them, and the store that holds them.

A hook that finds a changed file runs `config`, `layout` and `reader`. So those, and all that they use,
import what only an unusual file needs where it is needed.
"""
