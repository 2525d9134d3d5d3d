"""Refuses a rule that does not do what its own examples say, and points out examples that prove nothing."""

from __future__ import annotations

from pathrule.base.errors import UserError
from pathrule.records.model import Record

_USE_A_TEXT = "for a file's text, use --breaks-text or --keeps-text, or an example with `path` and `text`"


def vet_examples(old: Record | None, rule: Record) -> list[str]:
    """Raise UserError if an example fails. Otherwise return a hint for each new one that proves nothing.

    A rule can always be deprecated, even one whose examples have stopped holding.
    """
    if rule.status == "deprecated":
        return []
    if not rule.examples:
        return _unproven(old, rule)
    from pathrule.gates.examples import failing_examples, is_text_taken_for_a_command

    added = (example for example in rule.examples if not old or example not in old.examples)
    hints = [
        f"`{example.command}` is read as a command, which writes no file and so tests nothing; {_USE_A_TEXT}"
        for example in added
        if is_text_taken_for_a_command(rule, example)
    ]
    if failures := failing_examples(rule):
        if rule.type != "rule":
            raise UserError(f"examples are tried against checks, and a {rule.type} has none; make it a rule")
        causes = "; ".join(failure.message for failure in failures)
        remedy = hints[0] if hints else "Correct the checks or the examples"
        raise UserError(f"the examples of rule {rule.id} fail: {causes}. {remedy}")
    return hints + _unproven(old, rule)


def _unproven(old: Record | None, rule: Record) -> list[str]:
    """A hint for each kind of new check that may match nothing, if no example shows that it does."""
    if any(example.breaks for example in rule.examples):
        return []
    added = (check for check in rule.checks if not old or check not in old.checks)
    return [
        f"a {kind} pattern can be valid and match nothing; prove it with --breaks-text, "
        "or an example under `breaks` with `path` and `text`"
        for kind in dict.fromkeys(check.kind for check in added if check.needs_example)
    ]
