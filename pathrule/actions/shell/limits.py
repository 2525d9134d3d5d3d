"""How much the scanner takes on. Past a limit the call goes through with a notice."""

MAX_CHARACTERS = 1_000_000
MAX_WORDS = 50_000
MAX_NESTING = 32
MAX_STEPS = 20_000
MAX_SECONDS = 2

# These end one expansion or walk, whose rest is then unknown. The scan goes on.
MAX_ITEMS = 1_000
MAX_ENTRIES = 10_000
MAX_QUESTIONS = 3
"""How often git is asked which files a command means."""
MAX_MATCHING = 100_000_000
"""The worst-case work on patterns, in comparisons of one character."""


class LimitPassed(Exception):
    """The message completes "This command ..."."""


TOO_DEEP = f"is nested over {MAX_NESTING} levels deep"
