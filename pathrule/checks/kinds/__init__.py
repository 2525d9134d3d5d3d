"""The table of kinds. To add one, write its module here and add its line."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.checks.check import AnyCheck

KINDS = {
    "protect": "Protect",
    "forbid_text": "ForbidText",
    "require_text": "RequireText",
    "forbid_syntax": "ForbidSyntax",
    "max_lines": "MaxLines",
    "require_name": "RequireName",
    "forbid_command": "ForbidCommand",
    "forbid_tool": "ForbidTool",
    "forbid_message": "ForbidMessage",
    "require_message": "RequireMessage",
    "require_run": "RequireRun",
    "require_change": "RequireChange",
    "require_read": "RequireRead",
}
"""Each kind's name, which is also its module's and its key in a header, with its class."""


def kind_class(kind: str) -> type[AnyCheck]:
    """Import one kind, and no other."""
    found: type[AnyCheck] = getattr(__import__(f"{__name__}.{kind}", fromlist=["*"]), KINDS[kind])
    return found


def all_kinds() -> list[type[AnyCheck]]:
    return [kind_class(kind) for kind in KINDS]


def kinds_with(option: str) -> list[str]:
    """The kinds that take this key beside their own."""
    return [each.kind for each in all_kinds() if any(field.key == option for field in each.fields[1:])]


def new_check(kind: str, *main: object, **options: object) -> AnyCheck:
    """A check of the named kind, from its values as a header has them. Raises BadValue."""
    return kind_class(kind).parse(*main, **options)
