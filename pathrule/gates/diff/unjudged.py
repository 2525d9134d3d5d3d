"""Notices that name the enforced rules which cover a diff, and which a diff cannot show to be kept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pathrule.actions.action import CALL, COMMENT, COMMIT, PR_BODY, PR_TITLE, READ, RUN, WRITES
from pathrule.base.globs import literal_prefix
from pathrule.base.wording import some_of
from pathrule.cache.reader import Cache
from pathrule.cache.trees import RepoPath
from pathrule.checks.subjects import DIFF, MOMENTS
from pathrule.gates.differences import Difference

_CALLS = {
    READ: "reads",
    RUN: "commands",
    CALL: "tool calls",
    COMMIT: "commit messages",
    PR_TITLE: "pull requests",
    PR_BODY: "pull requests",
    COMMENT: "comments",
} | dict.fromkeys(MOMENTS, "what the agent ran or read")


def exempt_changes(differences: Iterable[Difference]) -> Iterator[str]:
    """One for each rule that spares what some command changes."""
    spared: dict[tuple[str, str], dict[str, None]] = {}
    for each in differences:
        for rule in (rule for rule in each.place.records if rule.binding):
            for check in rule.checks_on(each.operation):
                if commands := " or ".join(f"`{pattern}`" for pattern in check.exempt_commands):
                    spared.setdefault((rule.id, commands), {})[each.place.path] = None
    for (rule_id, commands), paths in sorted(spared.items()):
        files = some_of(list(paths), 1)
        yield f"rule {rule_id} was not judged for {files}: a diff does not show whether {commands} did it."


def within_submodules(cache: Cache, submodules: Iterable[str]) -> Iterator[str]:
    """One for each changed submodule in which a rule has its scope."""
    for path in submodules:
        parts = cache.parts(path)
        rules = [
            rule.id
            for rule in cache.below(parts)
            if rule.binding and not rule.covers(parts)
            if any(literal_prefix(pattern)[: len(parts)] == parts for pattern in rule.patterns)
        ]
        if rules:
            yield f"not judged, since a diff does not show the files in {path}: {', '.join(sorted(rules))}."


def calls(places: Iterable[RepoPath], *, has_messages: bool) -> Iterator[str]:
    """One for all the rules about what leaves no trace in a file."""
    unseen: dict[str, set[str]] = {}
    for rule in {rule for place in places for rule in place.records if rule.binding}:
        for trigger in (
            each
            for check in rule.checks
            if DIFF not in check.triggers
            for each in check.triggers
            if each not in WRITES and not (has_messages and each == COMMIT)
        ):
            unseen.setdefault(_CALLS.get(trigger, trigger), set()).add(rule.id)
    if unseen:
        groups = "; ".join(f"{what} ({', '.join(sorted(rules))})" for what, rules in sorted(unseen.items()))
        yield f"not judged, since a diff does not show them: {groups}."
