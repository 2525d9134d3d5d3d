"""Refuses a rule that does not do what its own examples say."""

from __future__ import annotations

from pathrule.base.errors import UserError
from pathrule.records.model import Record


def refuse_failing_examples(rule: Record) -> None:
    """A rule can always be deprecated, even one whose examples have stopped holding."""
    if not rule.examples or rule.status == "deprecated":
        return
    from pathrule.gates.examples import failing_examples

    if failures := failing_examples(rule):
        if rule.type != "rule":
            raise UserError(f"examples are tried against checks, and a {rule.type} has none; make it a rule")
        causes = "; ".join(failure.message for failure in failures)
        raise UserError(f"the examples of rule {rule.id} fail: {causes}. Correct the checks or the examples")
