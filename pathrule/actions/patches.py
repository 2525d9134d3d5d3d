"""Applies one file's patch to the plan, and reads the `*** Begin Patch` format of several clients."""

from __future__ import annotations

import os

from pathrule.actions.action import lazy_text
from pathrule.base.text import UNKNOWN, plain_newlines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan

_MOST_COMPARISONS = 2_000_000


class Hunk:
    """One stretch of a patch. It is expected at line `start`, after the lines in `anchors`."""

    def __init__(self, start: int | None = None) -> None:
        self.start = start
        self.anchors: list[str] = []
        self.lines: list[str] = []
        self.at_end = False

    def side(self, sign: str) -> list[str]:
        return [line[1:] for line in self.lines if line[0] in (" ", sign)]


class FilePatch:
    """The change that a patch makes to one file.

    `old` is empty for a new file, and `new` for a deleted one. `from_git` marks names from the root.
    """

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
    text = lazy_text(lambda: UNKNOWN if patch.binary else _apply(before(), patch.hunks))
    if not new:
        plan.delete(old)
    elif patch.renames and old != new and plan.exists(old):
        plan.move(old, new, text)
    else:
        plan.write(new, text)


def _apply(text: str, hunks: list[Hunk]) -> str:
    """Return the patched text. If a hunk does not fit, only the lines that the patch adds are known."""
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
    """Return the line at which the hunk applies, or None if it fits nowhere."""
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


def plan_apply_patch(plan: CallPlan, text: str, cwd: str) -> None:
    """Add the changes of a `*** Begin Patch` text, whose paths are absolute or relative to `cwd`."""
    for patch in parse_envelope(text):
        names = (patch.old, patch.new)
        if any(names) and all(_is_path(name, cwd) for name in names if name):
            old, new = (name and os.path.normpath(os.path.join(cwd, name)) for name in names)
            plan_file_patch(plan, patch, old, new)


def _is_path(name: str, cwd: str) -> bool:
    return UNKNOWN not in name and "\0" not in name and bool(cwd or os.path.isabs(name))


def parse_envelope(text: str) -> list[FilePatch]:
    """The changes in a `*** Begin Patch` text. Some name no file."""
    patches = [FilePatch()]
    for line in plain_newlines(text).removesuffix("\n").split("\n"):
        patch = patches[-1]
        is_header = line.startswith("*** ") or (not patch.hunks and line.lstrip().startswith("*** "))
        header, _, name = (part.strip() for part in line.partition(":")) if is_header else ("", "", "")
        if header in ("*** Add File", "*** Delete File", "*** Update File"):
            patches.append(FilePatch("" if "Add" in header else name, "" if "Delete" in header else name))
        elif header == "*** Move to" and patch.old:
            patch.new, patch.renames = name, True
        elif header == "*** End of File" and patch.hunks:
            patch.hunks[-1].at_end = True
        elif header:
            patches.append(FilePatch())
        elif patch.new:
            _add_envelope_line(patch, line)
    return patches


def _add_envelope_line(patch: FilePatch, line: str) -> None:
    if not patch.hunks or (line.startswith("@@") and patch.hunks[-1].lines):
        patch.hunks.append(Hunk())
    if line.startswith("@@"):
        patch.hunks[-1].anchors += [line[2:]] if line[2:].strip() else []
    elif line[:1] in (" +-" if patch.old else "+") and (line or patch.old):
        patch.hunks[-1].lines.append(line or " ")
