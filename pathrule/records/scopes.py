"""Path patterns as people type them, brought into one form."""

from __future__ import annotations

import posixpath
import re

from pathrule.errors import UserError
from pathrule.records.model import WHOLE_REPOSITORY
from pathrule.runtime.globs import expand_braces, has_wildcard

MAX_SCOPE_CHARACTERS = 4096

_ELSEWHERE = re.compile(r"[A-Za-z]:(/|$)|~(/|$)|//[^/]|\w+://|\$\{?HOME\b")
_CONTROL = re.compile("[\x00-\x1f\x7f]")


def normalise_scope(typed: str) -> str:
    """One pattern from the root, with forward slashes and none at either end. Raises UserError."""
    text = typed.strip()
    if not text or len(text) > MAX_SCOPE_CHARACTERS or _CONTROL.search(text):
        raise UserError(f"{text[:80]!r} is not a path of 1 to {MAX_SCOPE_CHARACTERS} printable characters")
    if "\\]" in text or "\\)" in text:
        text = re.sub(r"\\([\[\]()])", r"\1", text)
    text = text.replace("\\", "/")
    scope = posixpath.normpath(text.lstrip("/") or WHOLE_REPOSITORY)
    spellings = expand_braces(scope)
    if _ELSEWHERE.match(text) or any(".." in spelling.split("/") for spelling in spellings):
        raise UserError(f"the path '{typed}' is outside the repository")
    # `/*.ts` is the root's files alone, where `*.ts` would match at any depth.
    anchored = "/" in text.rstrip("/")
    widened = any(has_wildcard(spelling) and "/" not in spelling for spelling in spellings)
    return f"./{scope}" if anchored and widened else scope
