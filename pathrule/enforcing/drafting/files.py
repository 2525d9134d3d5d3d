"""Drafts for files: "never edit `gen/`", "`api.ts` is generated; do not edit it", and limits on length."""

from __future__ import annotations

import re

from pathrule.checks.kinds.max_lines import MaxLines
from pathrule.checks.kinds.protect import Protect
from pathrule.enforcing.drafting.code import source_scope
from pathrule.enforcing.drafting.statement import END, NEVER, THING, THINGS, Ban, Header, Statement, rule
from pathrule.enforcing.drafting.vocabulary import is_command, path_named, sample_file

_WRITES = ("create", "modify", "delete")
_OPERATIONS = {
    **dict.fromkeys(("edit", "modif", "chang", "touch", "alter", "updat"), _WRITES),
    **dict.fromkeys(("delet", "remov"), ("delete",)),
    "read": ("read",),
}
_EDIT = r"(?:be )?(?:hand-)?(?:edit|modif[yi]|chang|touch)\w*"
_NAMED_FIRST = re.compile(
    rf"^(?:(?:the |files? |everything |code )+(?:in |under )?)?(?P<things>{THINGS})[^§]{{0,40}}generated\b.*"
    rf"{NEVER} {_EDIT}(?: (?:it|them|these|those|this)(?: files?)?)?{END}"
    rf"|{NEVER} {_EDIT} (?:the |any )?(?:auto-?)?generated (?:files|code)(?: by hand| manually| directly)?"
    rf"(?::| \(| like| such as) ?(?P<listed>{THINGS}){END}"
)
_IS_MADE_BY_A_TOOL = re.compile(r"generated|by hand|hand-|manually|directly", re.IGNORECASE)
_USUAL_MAKERS = "make|just|task|mise|npm|npx|pnpm|yarn|bun|uv|poetry|cargo|go|gradle*|mvn*|dotnet|gh|*gen*"
"""Stands in for a generator that the sentence does not name, whose own work must not be reported."""
_LENGTH = r"(?:keep (?:source |all )?files|files (?:must|should) (?:be|stay)) (?:under|below) (\d{2,4}) lines"


def draft(statement: Statement) -> Header | None:
    bans = list(statement.bans)
    if (found := _NAMED_FIRST.search(statement.text)) and not statement.is_conditional:
        bans.append(Ban("edit", statement.things(found["things"] or found["listed"]), ""))
    return next(filter(None, (_protection(statement, ban) for ban in bans)), None) or _length(statement)


def _protection(statement: Statement, ban: Ban) -> Header | None:
    operations = _OPERATIONS.get(ban.verb)
    if not operations or ban.place:
        return None
    paths = [path_named(thing, statement.directive, statement.tree) for thing in ban.things]
    # "Never edit `a` without updating `b`" ties two files together, and protects neither.
    if not all(paths) or re.search(
        rf"without (?:also )?(?:updat|regenerat|runn)|without .*{THING}", statement.text
    ):
        return None
    makers = [span for span in statement.offered(ban.things) if is_command(span)]
    if not makers and _IS_MADE_BY_A_TOOL.search(statement.text):
        makers = [_USUAL_MAKERS]
    samples = [sample_file(path, statement.tree) for path in paths]
    broken, kept = ("modify" if "modify" in operations else operations[0]), "read"
    keeps = {"path": samples[0], "operation": kept} if broken != kept else {"command": "ls"}
    return rule(
        f"Do not {'edit' if broken == 'modify' else broken} {', '.join(ban.things)}",
        [{Protect.kind: operations, **({"unless_command": makers} if makers and broken != kept else {})}],
        [{"path": sample, "operation": broken} for sample in samples],
        [keeps],
    ) | {"paths": paths}


def _length(statement: Statement) -> Header | None:
    found = statement.says(_LENGTH + END)
    if not found or not (paths := source_scope(statement, statement.directive.paths)):
        return None
    most, sample = int(found[1]), sample_file(paths[0], statement.tree)
    breaks, keeps = ({"path": sample, "text": "x\n" * lines} for lines in (most + 1, 1))
    return rule(f"Keep files under {most} lines", [{MaxLines.kind: most}], [breaks], [keeps]) | {
        "paths": paths
    }
