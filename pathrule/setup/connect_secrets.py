"""Keeps a secret itself out of a server's entry, which gets committed. No message repeats what was typed."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise

from pathrule.base.errors import UserError
from pathrule.clients.entries import ServerEntry
from pathrule.records.credentials import credentials_in

REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")

_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,99}")
_SECRET = r"(?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key|_key|_pat)"
_SECRET_NAME = re.compile(rf"(?i).*{_SECRET}")
_SECRET_FLAG = re.compile(rf"(?i)--?+(?!no-|use-)[\w-]*{_SECRET}")
_LITERAL = re.compile(
    rf"""(?ix)
    (?: {_SECRET} ["']? \s* [=:] \s* ["']? | [?&] (?:key|auth|sig) = | \b(?:Bearer|Authorization\W+Basic)\s+ )
        (?!true\b|false\b) [^\s&$"']
    | :// [^\s:/@]* : [^\s/@$]+ @
    """
)
_NO_SECRET = re.compile(r"[-$]|\d{0,6}$|(?:\.{1,2}|~)/|/\w+/")
"""Another flag, a reference, a count or a path."""
_SHORTEST_SECRET = 8


def refuse_literal_secrets(server: ServerEntry) -> None:
    for name in filter(None, (*server.variables, server.token_variable)):
        if not _VARIABLE.fullmatch(name) or holds_secret([name]):
            raise UserError(
                "--env and --token-env take the name of an environment variable, such as API_TOKEN, and "
                "never its value. Set a value that is no secret with `-- env NAME=VALUE COMMAND`"
            )
    if holds_secret([*server.command, server.url]):
        what, option = ("URL", "--token-env") if server.url else ("command", "--env")
        raise UserError(
            f"the {what} holds what looks like a secret, and the entry would keep it in a file. Put it in an "
            f"environment variable, then name that with {option} NAME, or write '${{NAME}}' in single quotes"
        )


def holds_secret(words: Sequence[str]) -> bool:
    line = " ".join(words)
    # A shell expands `$API_TOKEN` before we see it.
    exported = (value for name, value in os.environ.items() if _SECRET_NAME.fullmatch(name))
    return (
        any(_LITERAL.search(word) for word in words)
        or any(
            _SECRET_FLAG.fullmatch(flag) and not _NO_SECRET.match(value) for flag, value in pairwise(words)
        )
        or any(
            len(value) >= _SHORTEST_SECRET and not os.path.isabs(value) and value in line
            for value in exported
        )
        or any(credentials_in(line))
    )
