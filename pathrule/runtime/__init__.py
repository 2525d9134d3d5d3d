"""The hot path: event -> actions -> verdict -> slice.

This runs in a new process before every tool call, so it imports no other layer and, at module
level, no slow part of the standard library (`re`, `json`, `typing`, `dataclasses`, `pathlib`,
`collections`, `functools`, `enum`). Names needed only for annotations go under `if TYPE_CHECKING`,
with `TYPE_CHECKING = False` set in the module.
"""
