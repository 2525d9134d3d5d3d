"""Tells from a commit's message whether it has something to teach."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from pathrule.base.git_log import Commit

LessonKind = Literal["revert", "fix"]

_LONGEST_MESSAGE = 20_000
_LONGEST_REASON = 700
_FEWEST_WORDS = 3

_REVERT = re.compile(r"(?i)(?:\w+(?:\(.{0,40}?\))?: ?)?(?:revert(?:s|ed)?|roll(?:ed)? ?back)\b")
_QUOTED = re.compile(r':? ?"(.+)"')
_REVERTED = re.compile(
    r"(?i)\bthis reverts\s+(?:commit\s+)?([0-9a-f]{7,64})\b[.,]?(?:\s+reversing\s+changes.*)?"
)
_FIX = re.compile(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd])?|prevent|avoid|work ?around|regression)\b")
_TAG = re.compile(r"(?i)^(?:(?:bug|hot)?fix|chore|perf|refactor)(?:\(.{0,40}?\))?!?:\s*|\s*\(#\d+\)")
_CHORE = re.compile(
    r"(?i)^(?:docs?|style|release|feat)\b|\(docs?\)|\b(?:typos?|spelling|lint\w*|changelog|readme|bump\w*|wip)\b"
)
_CAUSE = re.compile(
    r"(?i)(?:\b(?:because|caus(?:e|es|ed|ing)|due to|(?<![,;] )otherwise|(?:leads?|led|leading) to|turns? out"
    r"|result(?:s|ed|ing) in|the (?:problem|issue|bug|reason) (?:is|was)|broke|breaks)|, (?:since|so))\b"
)
_EXPLAINS = re.compile(r"(?i)\b(?:because|caused by|due to)\b")
_NOT_PROSE = re.compile(
    r"(?i)\s*(?:[\w-]+-(?:by|id|to|on)\s*:|(?:fix(?:es)?|close[sd]?|resolve[sd]?|refs?|see)\W+(?:#\d|https?:)\S*\W*$"
    r"|[-=_]{3,}\s*$|\(cherry picked|#+ |\W*(?:generated|made) with\b|[-*] \[[ x]\])"
)
_HIDDEN = re.compile(r"(?s)<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)")


@dataclass(frozen=True)
class Lesson:
    commit: Commit
    kind: LessonKind
    title: str
    reason: str
    """In the author's words. A revert may have none."""

    @property
    def weight(self) -> int:
        """How much it teaches: a revert that says why most, and one that does not least."""
        return (2 if self.kind == "revert" else 1) if self.reason else 0


def lesson_in(commit: Commit) -> Lesson | None:
    subject, _, body = commit.message[:_LONGEST_MESSAGE].partition("\n")
    revert, title = _REVERT.match(subject), _TAG.sub("", subject).strip()
    if not (revert or _FIX.search(subject)) or _CHORE.search(subject):
        return None
    paragraphs = _paragraphs(_REVERTED.sub("", body), title) or ([title] if _EXPLAINS.search(title) else [])
    causes = [paragraph for paragraph in paragraphs if _CAUSE.search(paragraph)]
    # The first paragraph usually states the problem that the cause explains.
    reason = _shortened(" ".join(dict.fromkeys(paragraphs[:1] + causes[:1])))
    if not revert:
        return Lesson(commit, "fix", f"Past fix: {title}", reason) if causes else None
    if quoted := _QUOTED.match(subject, revert.end()):
        if _REVERT.match(quoted[1]) or _CHORE.search(quoted[1]):
            return None
        title = f"Tried and reverted: {_TAG.sub('', quoted[1])}"
    return Lesson(commit, "revert", title, reason)


def reverted_by(commit: Commit) -> list[str]:
    """The hashes, perhaps abbreviated, of the commits that this one says it takes back."""
    return _REVERTED.findall(commit.message[:_LONGEST_MESSAGE])


def _paragraphs(body: str, title: str) -> list[str]:
    """The prose, without trailers, templates and code. A list stays with the sentence that leads to it."""
    lines = ("" if _NOT_PROSE.match(line) else line for line in _HIDDEN.sub("", body).split("\n"))
    text = "\n".join(lines).strip()
    # A squashed commit lists its parts with stars, and only the first is surely about its subject.
    if text.startswith("* "):
        text = text.partition("\n\n* ")[0].partition("\n\n")[2]
    texts = (" ".join(block.split()) for block in re.split(r"(?<![:\s])[ \t]*\n\s*\n", text))
    return [text for text in texts if len(text.split()) >= _FEWEST_WORDS and text not in title]


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_REASON:
        return text
    sentences, stop, _ = text[:_LONGEST_REASON].rpartition(". ")
    return f"{sentences}." if stop else f"{text[:_LONGEST_REASON].rpartition(' ')[0]}…"
