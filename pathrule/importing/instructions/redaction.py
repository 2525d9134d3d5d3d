"""Takes the credentials out of a text, so that the rest of it can be saved."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from pathrule.importing.instructions.repo_files import Unreadable
from pathrule.records.credentials import replace_secret

CredentialFinder = Callable[[str], Iterable[tuple[str, str]]]
"""Gives what each credential in a text seems to be, and its secret part."""

MAX_CREDENTIALS = 100


def no_credentials(_text: str) -> Iterable[tuple[str, str]]:
    return ()


def redact(text: str, find: CredentialFinder) -> tuple[str, list[tuple[int, str]]]:
    """The text with its credentials replaced, and the line and kind of each. Raises Unreadable."""
    kinds: dict[str, str] = {}
    for kind, secret in find(text):
        kinds.setdefault(secret, kind)
    if len(kinds) > MAX_CREDENTIALS:
        raise Unreadable(f"it is past the limit of {MAX_CREDENTIALS} credentials")
    rest, taken = text, []
    for secret, kind in kinds.items():
        rest, count = replace_secret(rest, secret)
        if count:
            taken.append((text.count("\n", 0, text.index(secret)) + 1, kind))
    return rest, sorted(taken)
