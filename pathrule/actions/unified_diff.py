"""Parses unified diffs, as git and models write them."""

from __future__ import annotations

from pathrule.actions.patches import FilePatch, Hunk
from pathrule.base.text import plain_newlines


def parse_diff(text: str) -> list[FilePatch]:
    """The files of a unified diff. Their names keep any `a/` and `b/`."""
    lines = plain_newlines(text).removesuffix("\n").split("\n")
    patches: list[FilePatch] = []
    awaits_names = False
    at = 0
    while at < len(lines):
        line = lines[at]
        if line.startswith("diff --git "):
            patches.append(FilePatch(*_git_names(line.removeprefix("diff --git ")), from_git=True))
            awaits_names = True
        elif _starts_file(lines, at):
            patches += [] if awaits_names else [FilePatch()]
            patches[-1].old, patches[-1].new = _file_name(line[4:]), _file_name(lines[at + 1][4:])
            awaits_names = False
            at += 1
        elif line.startswith("@@") and patches:
            at = _read_hunk(lines, at, patches[-1])
        elif awaits_names:
            _read_git_header(line, patches[-1])
        at += 1
    return patches


def _starts_file(lines: list[str], at: int) -> bool:
    return lines[at].startswith("--- ") and "".join(lines[at + 1 : at + 2]).startswith("+++ ")


def _git_names(names: str) -> tuple[str, str]:
    """Split a `diff --git` line into two names of one length. Later headers correct names that differ."""
    middle = len(names) // 2
    return _file_name(names[:middle]), _file_name(names[middle + 1 :])


def _file_name(written: str) -> str:
    name = written.partition("\t")[0].strip()
    if name.startswith('"'):
        from pathrule.actions.escapes import unescape

        raw = unescape(name[1:-1].encode("utf-8", "replace").decode("latin-1"))
        return raw.encode("latin-1", "replace").decode("utf-8", "replace")
    return "" if name == "/dev/null" else name


def _read_git_header(line: str, patch: FilePatch) -> None:
    kind, side, name = [*line.split(" ", 2), "", ""][:3]
    if kind in ("rename", "copy") and side in ("from", "to"):
        patch.renames, patch.copies = kind == "rename", kind == "copy"
        if side == "from":
            patch.old = "a/" + _file_name(name)
        else:
            patch.new = "b/" + _file_name(name)
    elif (kind, side) == ("new", "file"):
        patch.old = ""
    elif (kind, side) == ("deleted", "file"):
        patch.new = ""
    elif (kind, side) == ("GIT", "binary"):
        patch.binary = True


def _read_hunk(lines: list[str], at: int, patch: FilePatch) -> int:
    """Add a hunk to the patch, and return the index of its last line.

    Models often miscount, so the header's counts only settle doubtful lines.
    """
    start, _, count = lines[at].removeprefix("@@ -").partition(" ")[0].partition(",")
    hunk = Hunk(int(start[:9]) if start.isdecimal() else None)
    patch.hunks.append(hunk)
    old_left = int(count[:9]) if count.isdecimal() else 1
    while at + 1 < len(lines):
        line = lines[at + 1]
        starts_file = _starts_file(lines, at + 1) and "".join(lines[at + 3 : at + 4]).startswith("@@")
        if line[:1] not in " +-\\" or starts_file or (old_left <= 0 and line in ("", "-- ")):
            break
        hunk.lines += [] if line.startswith("\\") else [line or " "]
        old_left -= line[:1] in " -"
        at += 1
    return at
