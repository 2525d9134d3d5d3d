"""Tells the agent which rules it breaks, how, and what they ask for instead."""

from __future__ import annotations

from pathrule.runtime.wording import MARK, joined, one_line, quoted, shortened, size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.runtime.checks.findings import Finding
    from pathrule.runtime.entry import Entry

_DEEDS_SHOWN = 3
_RULES_SHOWN = 25


def explain(findings: list[Finding], budget: int) -> tuple[str, list[Entry]]:
    """Each broken rule with its deeds, title and body, strictest first; and the rules that fit in full."""
    deeds: dict[tuple[str, str], dict[str, None]] = {}
    rules = {}
    for finding in findings:
        rules[finding.rule.key] = finding.rule
        deeds.setdefault(finding.rule.key, {})[finding.deed] = None
    ordered = sorted(rules.values(), key=lambda rule: (rule.enforcement != "strict", not rule.binding))
    shown = ordered[:_RULES_SHOWN]
    deeds_shown = _DEEDS_SHOWN if len(shown) <= 5 else 1
    heads = [_head(rule, list(deeds[rule.key]), deeds_shown) for rule in shown]
    rest = f"{MARK} And {len(ordered) - len(shown)} more rules." if len(ordered) > len(shown) else ""
    room = budget - size(joined(*heads, rest)) - len(shown)
    bodies, whole = {}, []
    # Short bodies go first, so that what they leave over goes to the long ones.
    for done, rule in enumerate(sorted(shown, key=lambda rule: len(rule.body))):
        body, share = quoted(rule.body[:budget].strip()), room // (len(shown) - done)
        if size(body) <= share:
            whole.append(rule)
        else:
            pointer = f" (the rest is in {one_line(rule.file, 300)})"
            body = shortened(body, share - size(pointer)) + pointer if share > size(pointer) else ""
        bodies[rule.key] = body
        room -= size(body)
    text = joined(*(joined(head, bodies[rule.key]) for head, rule in zip(heads, shown, strict=True)), rest)
    return shortened(text, budget), whole


def _head(rule: Entry, deeds: list[str], most: int) -> str:
    what = "; ".join(one_line(deed, 240) for deed in deeds[:most])
    more = f" (and {len(deeds) - most} more)" if len(deeds) > most else ""
    sentence = f"{what[:1].upper()}{what[1:]}{more}"
    return f"{MARK} {sentence} breaks rule {one_line(rule.id)} ({rule.enforcement}): {one_line(rule.title)}"
