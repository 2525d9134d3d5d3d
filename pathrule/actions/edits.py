"""What the clients' editing tools do to a file's text."""

from __future__ import annotations

from pathrule.base.text import UNKNOWN, plain_newlines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan


def plan_write(plan: CallPlan, path: str, content: object) -> None:
    """Add a write of a whole file. `content` is as the client sent it, so it may be missing."""
    plan.write(path, lambda: plain_newlines(content) if isinstance(content, str) else UNKNOWN)


def plan_edit(plan: CallPlan, path: str, old: object, new: object, everywhere: bool = False) -> None:
    """Add an edit that replaces the text `old` with `new`."""
    before = plan.text(path)
    plan.write(path, lambda: _replaced(before(), old, new, everywhere))


def plan_excerpt(plan: CallPlan, path: str, excerpt: str) -> None:
    """Add an edit that is given as new lines among some of the old. Only the new lines are certain."""
    before = plan.text(path)
    plan.write(path, lambda: _with_new_lines(before(), before(), plain_newlines(excerpt)))


def _replaced(text: str, old: object, new: object, everywhere: bool) -> str:
    if not isinstance(old, str) or not isinstance(new, str):
        return UNKNOWN
    old, new = plain_newlines(old), plain_newlines(new)
    if not old:
        return text + new
    if old in text:
        return text.replace(old, new, -1 if everywhere else 1)
    # Clients match loosely (quotes, indentation), so the edit may still land. Its new lines are certain.
    return _with_new_lines(text, old, new)


def _with_new_lines(text: str, old: str, new: str) -> str:
    """The text, then a part that is not known, then the lines of `new` that `old` lacks."""
    kept = set(old.splitlines())
    return "\n".join([text, UNKNOWN, *(line for line in new.splitlines() if line not in kept)])
