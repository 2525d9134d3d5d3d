"""Finds the `ask` and `strict` rules whose files are damaged, so that none is off without a word."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from pathrule.records.decoding import NotText, decode
from pathrule.records.files import read_limited
from pathrule.records.header.document import MERGE_MARKER
from pathrule.records.layout import RecordFile
from pathrule.records.model import Problem, Record
from pathrule.records.reader import ENFORCEMENTS, MAX_RECORD_BYTES, parse_record, version_of
from pathrule.records.strength import is_binding

Loaded = tuple[Record | None, list[Problem]]

_CONFLICT = r"(?ms)^<{7}(?: [^\n]*)?\n(.*?)(?:^\|{7}(?: [^\n]*)?\n.*?)?^={7}\n(.*?)^>{7}(?: [^\n]*)?$\n?"
_LEVEL = r"(?im)^[^\w\n]*(?:enforce\w*|strict)[^\w\n]*[:=]\W*(\w+)"
_STATUS = r"(?im)^status:\W*(\w+)"
_WHAT_IS_ENFORCED = ("type", "status", "enforcement", "checks", "paths", "exclude")
_RESTORE = "Restore it from git, or remove the file"


def examine(file: RecordFile, loaded: Loaded) -> tuple[Loaded, bool]:
    """Name the rule in each problem that damages an enforced one, and save a rule whose conflict is harmless.

    Also returns whether only the last commit can tell if the file held such a rule: see `lost_since_commit`.
    """
    record, problems = loaded
    if record and (record.type != "rule" or record.status != "stable"):
        return loaded, False
    if record and is_binding(record):
        return (record, _naming(file, problems)), False
    if record and not _is_bare(record):
        return loaded, any(problem.is_vital for problem in problems)
    text = _text(file)
    if record:
        if not record.body and text is not None:
            return (None, [_problem(file, f"rule {file.id} is empty", _RESTORE)]), True
        return loaded, not (text or "").lstrip().startswith("---")
    if saved := text and _despite_conflict(file, text):
        return saved, False
    if file.type == "rule" if text is None else _claims_enforcement(file, text):
        return (None, _naming(file, problems, every=True)), text is None
    return loaded, file.type == "rule"


def lost_since_commit(root: str, doubtful: dict[RecordFile, Loaded]) -> dict[RecordFile, list[Problem]]:
    """Return the problems of files that enforce nothing now, in the light of what the last commit has."""
    from pathrule.base.contents import read_blobs
    from pathrule.base.git import GitError

    paths = {
        os.path.relpath(file.path, root).replace(os.sep, "/"): file
        for file in doubtful
        if file.layer == "team"
    }
    try:
        committed = read_blobs(root, "HEAD", list(paths))
    except GitError:
        return {}
    found = {}
    for path, data in committed.items():
        file = paths[path]
        (record, problems), earlier = doubtful[file], parse_record(data, file)[0]
        if earlier and is_binding(earlier):
            message = f"rule {file.id} has lost its header, so it is no longer {earlier.enforcement}"
            found[file] = _naming(file, problems, every=not record) or [_problem(file, message, _RESTORE)]
        elif earlier and earlier.body:
            found[file] = [replace(problem, damaged_rule="") for problem in problems]
    return found


def _problem(file: RecordFile, message: str, remedy: str, line: int = 0) -> Problem:
    return Problem(file.path, line, message, remedy, damaged_rule=file.id)


def _naming(file: RecordFile, problems: list[Problem], *, every: bool = False) -> list[Problem]:
    return [replace(each, damaged_rule=file.id) if every or each.is_vital else each for each in problems]


def _is_bare(record: Record) -> bool:
    """Whether the rule is all that a file without a header would give."""
    return record == Record(
        record.id, "rule", record.title, record.body, record.layer, record.file, record.version
    ) and (bool(record.body) or record.title == record.id)


def _text(file: RecordFile) -> str | None:
    try:
        return decode(read_limited(file.path, MAX_RECORD_BYTES)).text
    except (OSError, NotText):
        return None


def _claims_enforcement(file: RecordFile, text: str) -> bool:
    """Whether a file that does not load reads as an enforced rule, on either side of any conflict."""
    statuses = {status.lower() for status in re.findall(_STATUS, text)}
    is_retired = statuses and statuses <= {"draft", "deprecated"} and not MERGE_MARKER.search(text)
    is_rule = file.type == "rule" or re.search(r"(?im)^type:\W*rule\b", text)
    levels = map(ENFORCEMENTS.meant, re.findall(_LEVEL, text))
    return bool(is_rule) and not is_retired and any(level != "advisory" for level in levels)


def _despite_conflict(file: RecordFile, text: str) -> Loaded | None:
    """Return our side of a conflicted file, if both sides are an enforced rule and enforce the same."""
    if not (marker := MERGE_MARKER.search(text)) or text.count("\n<<<<<<<") > 20:
        return None
    (ours, problems), (theirs, _) = (
        parse_record(re.sub(_CONFLICT, side, text).encode(), file) for side in (r"\1", r"\2")
    )
    if not (ours and theirs and is_binding(ours)):
        return None
    if any(getattr(ours, name) != getattr(theirs, name) for name in _WHAT_IS_ENFORCED):
        return None
    message = f"rule {file.id} has a merge conflict, and stays in force since both sides enforce the same"
    conflict = _problem(file, message, "Resolve it", text.count("\n", 0, marker.start()) + 1)
    return replace(ours, version=version_of(text.encode())), [conflict, *_naming(file, problems)]
