"""How a command that cannot finish ends: what it prints, and its exit code."""

import os
import sys
import traceback
from contextlib import suppress
from itertools import pairwise, takewhile

import typer

import pathrule
from pathrule.base.errors import UserError
from pathrule.base.places import find_root
from pathrule.cache.reader import DAMAGE
from pathrule.cli import output
from pathrule.operations.cache_damage import discard_cache

USER_ERROR = 2
BUG = 3
INTERRUPTED = 130
CLOSED_PIPE = 141
"""The last two are what a shell reports for a program that SIGINT or SIGPIPE ended."""


def report(error: Exception, arguments: list[str]) -> int:
    """Tell the user, and return the exit code."""
    if isinstance(error, BrokenPipeError):
        return CLOSED_PIPE
    if isinstance(error, typer.Abort):
        return INTERRUPTED
    message = _after_damage(error) if isinstance(error, DAMAGE) else _expected(error)
    code = BUG if message is None else USER_ERROR
    if message is None:
        output.warn("".join(traceback.format_exception(error)))
        message = (
            f"this is a bug in pathrule {pathrule.__version__}, on Python {sys.version.split()[0]} "
            f"({type(error).__name__}: {error}); please report it with the traceback"
        )
    output.warn(f"error: {message}")
    if _wants_json(arguments):
        with suppress(OSError):  # It may be stdout that failed.
            output.print_json({"error": message})
    return code


def _after_damage(error: Exception) -> str:
    """Delete the damaged cache, and return what to tell the user.

    The command is not repeated unasked, since it may have used up its input.
    """
    try:
        discard_cache(find_root(os.path.realpath(".")) or ".")
    except OSError as obstacle:
        return f"the cache is damaged ({error}); delete {obstacle.filename}, and run the command again"
    return f"the cache was damaged ({error}) and has been deleted; run the command again"


def _expected(error: Exception) -> str | None:
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    if isinstance(error, typer.TyperException):
        cause = " ".join(error.format_message().replace("Value error, ", "").split())
        command = getattr(getattr(error, "ctx", None), "command_path", "pathrule")
        stop = "" if cause.endswith((".", "?")) else "."
        return f"{cause}{stop} See `{command} --help`."
    return None


def _wants_json(arguments: list[str]) -> bool:
    """Whether the words ask for JSON. The line may be one that could not be parsed."""
    options = list(takewhile("--".__ne__, arguments))
    return not {"--json", "--format=json"}.isdisjoint(options) or ("--format", "json") in pairwise(options)
