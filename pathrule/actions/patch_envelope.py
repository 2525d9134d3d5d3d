"""The `*** Begin Patch` format of several clients."""

from __future__ import annotations

import os

from pathrule.actions.patches import FilePatch, Hunk, plan_file_patch
from pathrule.base.text import UNKNOWN, plain_newlines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.plan import CallPlan


def plan_apply_patch(plan: CallPlan, text: str, cwd: str) -> None:
    """Add the changes of a `*** Begin Patch` text, whose paths are absolute or relative to `cwd`."""
    for patch in _parse_envelope(text):
        names = (patch.old, patch.new)
        if any(names) and all(_is_path(name, cwd) for name in names if name):
            old, new = (name and os.path.normpath(os.path.join(cwd, name)) for name in names)
            plan_file_patch(plan, patch, old, new)


def _is_path(name: str, cwd: str) -> bool:
    return UNKNOWN not in name and "\0" not in name and bool(cwd or os.path.isabs(name))


def _parse_envelope(text: str) -> list[FilePatch]:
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
