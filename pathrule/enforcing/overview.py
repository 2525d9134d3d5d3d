"""Sums up a team's written rules and how far each is enforced. It writes nothing."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from pathrule.base.errors import UserError
from pathrule.base.wording import one_line
from pathrule.enforcing.directives import Directive, State, list_directives
from pathrule.enforcing.proving import citing
from pathrule.records.model import Record
from pathrule.workspace import Workspace

_ORDER: tuple[State, ...] = ("draft", "enforced", "prose")
_LONGEST_TITLE = 80


@dataclass(frozen=True)
class WrittenRule:
    directive: Directive
    rule: Record | None
    """The rule that checks it or, for prose, the rule without checks that says it."""


@dataclass(frozen=True)
class WrittenRules:
    rules: list[WrittenRule]
    """Drafts first, since they wait for a decision."""
    counts: Counter[State]
    """Of all the directives, whichever state was asked for."""
    notices: list[str]


def written_rules(workspace: Workspace, state: State | None = None) -> WrittenRules:
    inventory = list_directives(workspace)
    rules = [record for record in inventory.records if record.type == "rule"]
    by_id = {rule.id: rule for rule in rules}
    by_file = {workspace.shown(rule.file): rule for rule in rules}
    listed = [
        WrittenRule(each, by_id[each.rule] if each.rule else by_file.get(each.file))
        for each in sorted(inventory.directives, key=lambda each: _ORDER.index(each.state))
        if state in (None, each.state)
    ]
    return WrittenRules(listed, Counter(each.state for each in inventory.directives), inventory.notices)


def blank_rule_for(workspace: Workspace, key: str) -> Record:
    """A rule that cites the directive with this key. It is not saved, and has no check yet."""
    for each in list_directives(workspace).directives:
        if each.key == key:
            title = one_line(each.text.replace("**", "").replace("`", "").rstrip("."), _LONGEST_TITLE)
            rule = Record(
                "",
                "rule",
                title,
                "",
                each.layer,
                paths=each.paths or (".",),
                exclude=each.exclude,
                enforcement="strict",
            )
            return citing(rule, each)
    raise UserError("the sentence that this rule is for has changed or gone; look for it among the rules")
