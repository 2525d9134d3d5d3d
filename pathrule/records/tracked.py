"""Tells the team's record files by their paths alone, as they must be told in a commit."""

from __future__ import annotations

import re

from pathrule.base import git_log
from pathrule.base.places import STORE
from pathrule.records.layout import EXTENSIONS, MAX_FOLDER_DEPTH, RecordFile
from pathrule.records.model import RecordType
from pathrule.records.names import id_key

# As in `records.layout.scan`, hidden names and the lock files of editors are passed over.
_NAME = r"(?!\.|~\$)[^/]+"
_RECORD_PATH = re.compile(
    rf"{re.escape(STORE)}/(?i:skills/(?:{_NAME}/)*(?P<skill>{_NAME})/SKILL\.md"
    rf"|(?:memories|(?P<rules>rules))/(?:{_NAME}/){{0,{MAX_FOLDER_DEPTH}}}"
    rf"(?P<stem>{_NAME})\.(?:{'|'.join(EXTENSIONS)}))"
)


def record_file_at(path: str) -> RecordFile | None:
    """Return the record file at a path from the root, or None if a file there is not read as a record."""
    found = _RECORD_PATH.fullmatch(path)
    if not found:
        return None
    kind: RecordType = "skill" if found["skill"] else "rule" if found["rules"] else "memory"
    return RecordFile(path, found["skill"] or found["stem"], kind, "team")


def removed_files(root: str) -> dict[str, RecordFile]:
    """Return the record files that a commit deleted or that only HEAD still has, by `id_key`."""
    deletions = ("--no-renames", "--diff-filter=D", "HEAD", "--", STORE)
    commits = git_log.log(root, "--name-status", *deletions)
    paths = [change.path for commit in reversed(commits) for change in commit.changes]
    paths += git_log.ask_fields(root, "diff", "-z", "--name-only", *deletions)
    return {id_key(file.id): file for file in map(record_file_at, paths) if file}
