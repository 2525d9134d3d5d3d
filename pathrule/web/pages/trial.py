"""Tries a command against the rules, without running it."""

from __future__ import annotations

from pathrule.base.errors import UserError
from pathrule.gates.dry_run import check_action
from pathrule.web.views import PAGE_SIZE, Page, Visit


def blank(visit: Visit) -> Page:
    return Page("try.html", {"result": None})


def judge(visit: Visit) -> Page:
    """Check a command. It comes by POST, so that a secret in it stays out of the browser's history."""
    if not (command := visit.text("command")):
        return blank(visit)
    try:
        result = check_action(visit.workspace, command=command)
    except UserError as error:
        return Page("try.html", {"result": None, "error": str(error)}, 400)
    return Page("try.html", {"result": result, "shown": result.findings[:PAGE_SIZE]})
