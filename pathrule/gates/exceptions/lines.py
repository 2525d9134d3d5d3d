"""Finds the `pathrule-allow: ID reason` comments in a text, and the violations that they spare."""

from __future__ import annotations

from pathrule.base.text import ALLOW
from pathrule.gates.verdict import COMMENT, SELF_PROTECTION, Exemption, SelfProtection, Violation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from pathrule.cache.record import CachedRecord

_OPENERS = ("#", "//", "/*", "*", "--", ";", "%", "!", "..")
_CLOSERS = ("*/", "-->", "#}", "*)", "%>", "-}", "]]")
_MOST_REASON = 300


class AllowComment:
    """A comment that names a rule.

    target  The line that it is about: its own or, if it stands alone, the next.
    code    What that line holds, without spaces and the comment.
    """

    def __init__(self, rule_id: str, reason: str, line: int, target: int, code: str) -> None:
        self.rule_id = rule_id
        self.reason = reason
        self.line = line
        self.target = target
        self.code = code


def comments_in(text: str) -> Iterator[AllowComment]:
    """Yield a comment for each rule that is named, also where the reason is missing."""
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        lead, *rests = line.split(f"{ALLOW}:")
        if not rests or not _opens_a_comment(lead):
            continue
        target = number
        if not any(map(str.isalnum, lead)):  # It stands alone, perhaps above others like it.
            target += 1
            while target < len(lines) and _stands_alone(lines[target - 1]):
                target += 1
        code = _bare("".join(lines[target - 1 : target]))
        for names, reason in map(_split, rests):
            yield from (AllowComment(name, reason, number, target, code) for name in names if name)


def apply_comments(
    rule: CachedRecord, path: str, before: str, after: str, violations: list[Violation]
) -> tuple[list[Violation], list[Exemption]]:
    """Return the violations that no comment spares, and each comment that spares some or is new."""
    old, new = (
        [each for each in comments_in(text) if each.rule_id.casefold() == rule.id.casefold()]
        for text in (before, after)
    )
    changed = [comment for comment in new if not _take(old, comment.reason, comment.code)]
    exemptions = []
    for comment in new:
        spared = [each for each in violations if each.line in (comment.line, comment.target)]
        if not comment.reason:
            for violation in spared:
                violation.action_text += f" (its {ALLOW} comment gives no reason)"
            continue
        exemption = Exemption(rule, COMMENT, comment.reason, path, comment.line)
        exemption.violations = spared
        violations = [each for each in violations if each not in spared]
        if comment in changed:
            # Its line may be edited. But if that line is still there, the comment now serves another.
            earlier = _take(old, comment.reason)
            serves = any(each.line == comment.target for each in spared)
            exemption.is_new = not earlier or (serves and _has_line(after, earlier.code))
        if spared or exemption.is_new:
            exemptions.append(exemption)
    return violations, exemptions


def _take(comments: list[AllowComment], reason: str, code: str | None = None) -> AllowComment | None:
    """Remove and return the first comment that has this reason and, if that is given, this code."""
    for at, comment in enumerate(comments):
        if comment.reason == reason and code in (None, comment.code):
            return comments.pop(at)
    return None


def _has_line(text: str, code: str) -> bool:
    return bool(code) and any(_bare(line) == code for line in text.split("\n"))


def _bare(line: str) -> str:
    code, is_excepted, _ = "".join(line.split()).partition(f"{ALLOW}:")
    return code.rstrip("".join(_OPENERS) + "<{") if is_excepted else code


def _opens_a_comment(lead: str) -> bool:
    """Whether the start of a line ends in a comment, in any common language, and not in a string."""
    if lead.strip() == "'":  # Visual Basic's.
        return lead.endswith(" ")
    for at, character in enumerate(lead):
        is_opener = lead.startswith(("#", "//", "/*"), at) or lead[at:].rstrip() in _OPENERS
        if is_opener and character != " " and not _is_quoted(lead[:at]):
            return True
    return lead.lstrip().startswith(_OPENERS)


def _is_quoted(lead: str) -> bool:
    """Whether a string in double quotes is open here. An apostrophe may be a lifetime, or a word's."""
    bare = lead.replace("\\\\", "").replace('\\"', "").replace("'\"'", "")
    return bool(bare.count('"') % 2) or (bare.endswith(("'", "`")) and bool(bare.count(bare[-1]) % 2))


def _stands_alone(line: str) -> bool:
    lead, is_found, _ = line.partition(f"{ALLOW}:")
    return bool(is_found) and not any(map(str.isalnum, lead))


def _split(rest: str) -> tuple[list[str], str]:
    """The ids and the reason in what follows the colon. An id with spaces is in double quotes."""
    for closer in _CLOSERS:
        rest = rest.partition(closer)[0]
    rest = " ".join(rest.split())
    name, _, reason = rest[1:].partition('"') if rest.startswith('"') else rest.partition(" ")
    reason = reason.strip(" -–—:#/")[:_MOST_REASON]
    return name.rstrip(":;").split(","), reason if any(map(str.isalnum, reason)) else ""


def excepting(comment: Exemption) -> Violation:
    """The violation of adding a comment that excepts a line from an enforced rule."""
    what = (
        f"excepting {comment.path}:{comment.line} from the enforced rule {comment.rule.id} ({comment.reason})"
    )
    return Violation(SelfProtection(comment.rule.cache), SELF_PROTECTION, what, comment.path, comment.line)
