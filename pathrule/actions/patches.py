"""One file's patch, whichever format it came in, and what it makes of the file."""

from __future__ import annotations

from pathrule.actions.lazy_texts import derived
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan

_MOST_COMPARISONS = 2_000_000


class Hunk:
    """`start` is the line where it is expected, and `anchors` are lines that come before it."""

    def __init__(self, start: int | None = None) -> None:
        self.start = start
        self.anchors: list[str] = []
        self.lines: list[str] = []
        self.at_end = False

    def side(self, sign: str) -> list[str]:
        return [line[1:] for line in self.lines if line[0] in (" ", sign)]


class FilePatch:
    """`old` is empty for a new file, and `new` for a deleted one. `from_git` marks names from the root."""

    def __init__(self, old: str = "", new: str = "", *, from_git: bool = False) -> None:
        self.old = old
        self.new = new
        self.from_git = from_git
        self.renames = False
        self.copies = False
        self.binary = False
        self.hunks: list[Hunk] = []

    def reverse(self) -> None:
        self.old, self.new = self.new, self.old
        for hunk in self.hunks:
            hunk.lines = [{"+": "-", "-": "+"}.get(line[0], " ") + line[1:] for line in hunk.lines]


def plan_file_patch(plan: CallPlan, patch: FilePatch, old: str, new: str) -> None:
    """Add one file's change. `old` and `new` are its absolute paths, or empty as in the patch."""
    before = plan.text(old) if old else str
    text = derived(lambda: UNKNOWN if patch.binary else _apply(before(), patch.hunks))
    if not new:
        plan.delete(old)
    elif patch.renames and old != new and plan.exists(old):
        plan.move(old, new, text)
    else:
        plan.write(new, text)


def _apply(text: str, hunks: list[Hunk]) -> str:
    """If a hunk does not fit, all that is known of the result is what the patch adds."""
    lines = text.removesuffix("\n").split("\n") if text else []
    done: list[str] = []
    at = 0
    fits = len(lines) * len(hunks) <= _MOST_COMPARISONS
    for hunk in hunks:
        if not fits or (place := _place(lines, hunk, at)) is None:
            added = (line[1:] + "\n" if line[0] == "+" else UNKNOWN for each in hunks for line in each.lines)
            return UNKNOWN + "".join(added) + UNKNOWN
        done += lines[at:place] + hunk.side("+")
        at = place + len(hunk.side("-"))
    return "".join(f"{line}\n" for line in done + lines[at:])


def _place(lines: list[str], hunk: Hunk, earliest: int) -> int | None:
    for anchor in hunk.anchors:
        found = (at + 1 for at in range(earliest, len(lines)) if lines[at].strip() == anchor.strip())
        earliest = next(found, earliest)
    if not (old := hunk.side("-")):
        return len(lines) if hunk.start is None else max(earliest, min(hunk.start, len(lines)))
    expected = len(lines) if hunk.at_end else (hunk.start or 1) - 1
    for tidy in (str, str.strip):
        wanted, tidied = list(map(tidy, old)), list(map(tidy, lines))
        starts = [at for at in range(earliest, len(lines)) if tidied[at] == wanted[0]]
        starts.sort(key=lambda at: abs(at - expected))
        for at in starts[: _MOST_COMPARISONS // len(old)]:
            if tidied[at : at + len(old)] == wanted:
                return at
    return None
