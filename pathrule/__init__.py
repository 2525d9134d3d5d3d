"""Path-scoped memories, rules and skills for coding agents."""

__version__ = "0.2.0"
