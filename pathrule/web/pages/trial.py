"""Tries a command against the rules, without running it."""

from __future__ import annotations

import secrets
from collections import deque

from pathrule.base.errors import UserError
from pathrule.trial import check_action
from pathrule.web.views import GoTo, Page, Visit, address

_tried: deque[tuple[str, str]] = deque(maxlen=100)
"""The latest commands, each after the key that stands for it in an address."""


def submit(visit: Visit) -> GoTo:
    """Take a command by POST, so that a secret in it stays out of the browser's history."""
    key = secrets.token_urlsafe(9)
    _tried.append((key, visit.text("command")))
    return GoTo(address("try", tried=key))


def show(visit: Visit) -> Page:
    """Show the form, with the answer that a command which was submitted gets now."""
    key = visit.text("tried")
    command = dict(_tried.copy()).get(key)
    values = {"command": command or "", "result": None}
    if key and command is None:
        return Page("try.html", {**values, "error": "that command is no longer kept; enter it again"}, 404)
    try:
        result = check_action(visit.workspace, command=command) if command else None
    except UserError as error:
        return Page("try.html", {**values, "error": str(error)}, 400)
    return Page("try.html", {**values, "result": result})
