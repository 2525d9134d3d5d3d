"""How a record came to be what it is, and who changed it, as git tells it."""

from __future__ import annotations

import os
from difflib import unified_diff
from typing import Literal, Self

from pydantic import BaseModel

from pathrule.base import git_log
from pathrule.base.contents import read_blobs, read_file
from pathrule.base.errors import UserError
from pathrule.base.git import GitError
from pathrule.base.git_log import Commit, CommittedChange
from pathrule.base.places import STORE
from pathrule.base.text import decode
from pathrule.operations.lookup import find_record
from pathrule.records.layout import RecordFile
from pathrule.records.model import Layer, Record, Status
from pathrule.records.names import id_key
from pathrule.records.reader import parse_record
from pathrule.records.render import header_values
from pathrule.records.tracked import removed_files
from pathrule.workspace import Workspace, visible

DEFAULT_LIMIT = 50
_LONGEST_DIFFED = 3000
"""Lines. Comparing takes quadratic time at worst."""

RevisionAction = Literal["created", "updated", "renamed", "removed"]
_ACTIONS: dict[str, RevisionAction] = {"A": "created", "C": "created", "R": "renamed", "D": "removed"}


class Authorship(BaseModel):
    """Who made a change, and in which commit."""

    commit: str | None
    """None, like the next three, for what is not committed yet."""
    author: str | None
    at: str | None
    subject: str | None

    @classmethod
    def of(cls, commit: Commit | None, **more: object) -> Self:
        facts = (commit.hash, commit.author, commit.at, commit.subject) if commit else (None,) * 4
        return cls.model_validate({**dict(zip(Authorship.model_fields, facts, strict=True)), **more})

    def __str__(self) -> str:
        return f"{self.commit[:10]}, {(self.at or '')[:10]}, {self.author}" if self.commit else "uncommitted"


class Revision(Authorship):
    """The record as a commit left it or, for a removal, as it was before."""

    action: RevisionAction
    file: str
    title: str
    status: Status
    paths: list[str]
    body: str
    fields: list[str]
    """The header's keys that changed, and `body` if that did."""
    diff: str
    """Of the file: unified, without the two lines that name it."""


class History(BaseModel):
    id: str
    revisions: list[Revision]
    """Newest first."""
    superseded_by: list[str]
    notices: list[str]
    """Why there may be more than this."""


def record_history(
    workspace: Workspace, record_id: str, layer: Layer | None = None, limit: int = DEFAULT_LIMIT
) -> History:
    """A record's revisions, newest first. It follows renames, and also finds a removed record."""
    depth = git_log.depth_of(workspace.root)
    has_commits = depth in ("shallow", "full")
    try:
        file = _file_of(workspace, record_id, layer, has_commits)
        if file.layer != "team" or depth == "none":
            cause = "This is no git repository" if file.layer == "team" else "The record is not in git"
            revisions, notices = [], [f"{cause}, so there is no history."]
        else:
            revisions = _revisions(workspace.root, file, limit + 1, has_commits)
            notices = [f"Only the latest {limit} changes are shown."] if len(revisions) > limit else []
    except GitError as error:
        raise UserError(f"the history of {record_id} cannot be read: {error}") from None
    if depth == "shallow":
        notices.append(f"Earlier changes may be missing. {git_log.SHALLOW}")
    linking = (entry for relation, entry in workspace.cache().linking_to(file.id) if relation == "supersedes")
    successors = [entry.id for entry in visible(workspace, linking) if entry.status != "draft"]
    return History(id=file.id, revisions=revisions[:limit], superseded_by=successors, notices=notices)


def _file_of(workspace: Workspace, record_id: str, layer: Layer | None, has_commits: bool) -> RecordFile:
    """A record's file, with its path from the root. It may be one that git knows as removed."""
    try:
        record = find_record(workspace, record_id, layer)
    except UserError:
        may_be_removed = has_commits and layer in (None, "team") and "team" in workspace.layers
        if may_be_removed and (file := removed_files(workspace.root).get(id_key(record_id))):
            return file
        raise
    return RecordFile(workspace.shown(os.path.realpath(record.file)), record.id, record.type, record.layer)


def _revisions(root: str, file: RecordFile, limit: int, has_commits: bool) -> list[Revision]:
    path = _path_in_head(root, file.path) if has_commits else file.path
    committed = read_blobs(root, "HEAD" if has_commits else "", [path]).get(path)
    current = read_file(os.path.join(root, file.path))
    revisions = []
    if path != file.path or _lines(current) != _lines(committed):
        status = "A" if committed is None else "D" if current is None else "M" if path == file.path else "R"
        revisions.append(_revision(file, None, CommittedChange(status, file.path, path), committed, current))
    following = ("--follow", "--name-status", "-M", f"-n{limit}", "--", f":(literal){path}")
    for commit in git_log.log(root, *following) if has_commits else ():
        for change in commit.changes:
            is_new = change.status in "AC"
            before = {} if is_new else read_blobs(root, f"{commit.hash}^", [change.earlier_path])
            after = read_blobs(root, commit.hash, [change.path]).get(change.path)
            revisions.append(_revision(file, commit, change, before.get(change.earlier_path), after))
            # git takes any record with a like header for the original of a new one, and follows that.
            if change.status == "C":
                return revisions
    return revisions


def _path_in_head(root: str, path: str) -> str:
    fields = git_log.ask_fields(root, "diff", "-z", "--name-status", "-M", "HEAD", "--", STORE)
    return next((each.earlier_path for each in git_log.file_changes(fields) if each.path == path), path)


def _revision(
    file: RecordFile,
    commit: Commit | None,
    change: CommittedChange,
    before: bytes | None,
    after: bytes | None,
) -> Revision:
    old, new = (None if data is None else parse_record(data, file)[0] for data in (before, after))
    record = (old if after is None else new) or Record(file.id, file.type, file.id, "", status="draft")
    earlier, later = ({**header_values(each), "body": each.body} if each else {} for each in (old, new))
    diff = unified_diff(_lines(before)[:_LONGEST_DIFFED], _lines(after)[:_LONGEST_DIFFED], lineterm="", n=1)
    return Revision.of(
        commit,
        action=_ACTIONS.get(change.status, "updated"),
        file=change.path,
        **{name: getattr(record, name) for name in ("title", "status", "paths", "body")},
        fields=[key for key in later | earlier if old and new and earlier.get(key) != later.get(key)],
        diff="\n".join(list(diff)[2:]),
    )


def _lines(data: bytes | None) -> list[str]:
    return decode(data or b"").splitlines()
