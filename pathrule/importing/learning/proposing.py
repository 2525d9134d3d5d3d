"""Chooses the best few lessons, and saves those that are new as drafts.

The choice depends on the history alone, and not on what was saved before, so a second run adds nothing.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from pydantic import BaseModel

from pathrule.base import git_log
from pathrule.base.contents import read_file
from pathrule.base.errors import UserError
from pathrule.base.git import GitError, GitRefused
from pathrule.base.git_log import Commit
from pathrule.base.wording import one_line
from pathrule.importing.learning.messages import Lesson, LessonKind, lesson_in, reverted_by
from pathrule.operations.saving import apply_writes, follow_up, vet
from pathrule.records.files import is_inside
from pathrule.records.model import Bundle, Record
from pathrule.records.names import slug
from pathrule.records.scopes import scope_of_path
from pathrule.records.store import Write
from pathrule.records.tracked import removed_files
from pathrule.workspace import Workspace

DEFAULT_LIMIT = 5
MAX_LIMIT = 100
MOST_COMMITS = 20_000

_CITED_DIGITS = 7
_COMMITS_A_CALL = 100
_RECENT_COMMITS = 30
"""An explained change among these is taken to matter still, even if its lines have been rewritten."""


class ProposedLesson(BaseModel):
    id: str
    """Of the draft. It ends in the start of the commit's hash."""
    kind: LessonKind
    commit: str
    title: str
    paths: list[str]
    body: str


class Learned(BaseModel):
    dry_run: bool
    commits: int
    """How many were read."""
    drafts: list[ProposedLesson]
    known: int
    """How many of the best lessons were proposed before, whether they were kept or removed."""
    notices: list[str]


def learn(workspace: Workspace, *, limit: int = DEFAULT_LIMIT, dry_run: bool = False) -> Learned:
    if not 1 <= limit <= MAX_LIMIT:
        raise UserError(f"the limit must be from 1 to {MAX_LIMIT}")
    root = workspace.root
    if (depth := git_log.depth_of(root)) in ("none", "empty"):
        raise UserError(f"there is nothing to learn from, since {root} has no git history")
    notices = [f"Older commits were not read. {git_log.SHALLOW}"] if depth == "shallow" else []
    try:
        commits = git_log.log(root, "--no-merges", f"-n{MOST_COMMITS}")
        best = list(islice(_proposals(root, commits), limit))
        rejected = list(removed_files(root))
    except GitError as error:
        raise UserError(f"the history cannot be read: {error}") from None
    with workspace.store.locked():
        files = [*workspace.store.files(), *(each.file for each in workspace.store.trash.contents())]
        cited = {name.rpartition("-")[2] for name in (*rejected, *(file.id for file in files))}
        new = [proposal for proposal in best if proposal.commit[:_CITED_DIGITS] not in cited]
        accepted = list(_vetted(workspace, new, notices))
        if not dry_run:
            writes = [write for _, write in accepted]
            apply_writes(writes)
            notices += follow_up(workspace, writes)
    drafts = [proposal for proposal, _ in accepted]
    return Learned(
        dry_run=dry_run, commits=len(commits), drafts=drafts, known=len(best) - len(new), notices=notices
    )


def _proposals(root: str, commits: list[git_log.Commit]) -> Iterator[ProposedLesson]:
    """The lessons that still hold: the weightiest first and, among equals, the latest. One for a title."""
    undone = {name[:_CITED_DIGITS] for commit in commits for name in reverted_by(commit)}
    standing = (commit for commit in commits if commit.hash[:_CITED_DIGITS] not in undone)
    lessons = sorted(filter(None, map(lesson_in, standing)), key=lambda lesson: -lesson.weight)
    recent = {commit.hash for commit in commits[:_RECENT_COMMITS]}
    titles = set()
    for start in range(0, len(lessons), _COMMITS_A_CALL):
        batch = {lesson.commit.hash: lesson for lesson in lessons[start : start + _COMMITS_A_CALL]}
        for commit in git_log.log_of(root, list(batch), "--name-status", "--no-renames"):
            lesson = batch[commit.hash]
            places = places_of(root, commit, bool(lesson.reason))
            is_fresh = bool(lesson.reason) and commit.hash in recent
            if places and lesson.title not in titles and (is_fresh or still_stands(root, commit, places)):
                titles.add(lesson.title)
                yield _proposal(lesson, places)


def _proposal(lesson: Lesson, paths: list[str]) -> ProposedLesson:
    commit, title = lesson.commit, one_line(lesson.title, 200)
    reason = one_line(lesson.reason, 1000) or "No reason was given."
    return ProposedLesson(
        id=f"{slug(title) or lesson.kind}-{commit.hash[:_CITED_DIGITS]}",
        kind=lesson.kind,
        commit=commit.hash,
        title=title,
        paths=list(map(scope_of_path, paths)),
        body=f"{reason}\n\nFrom commit {commit.short} of {commit.at[:10]}.",
    )


def _vetted(
    workspace: Workspace, proposals: list[ProposedLesson], notices: list[str]
) -> Iterator[tuple[ProposedLesson, Write]]:
    """The proposals that may be saved, each with its write.

    One that is refused, as for a credential in its message, spares the others.
    """
    for each in proposals:
        record = Record(
            each.id,
            "memory",
            each.title,
            each.body,
            paths=tuple(each.paths),
            status="draft",
            generated=workspace.stamp(),
            sources=({"resource": f"git:{each.commit}"},),
        )
        try:
            (write,) = workspace.store.creation([Bundle(record)])
            vet(workspace, write)
        except UserError as error:
            notices.append(f"Commit {each.commit[:10]} is left out: {error}")
        else:
            yield each, write


MOST_FILES = 4
"""A change to more is about no one place."""
_SHORTEST_TELLING_LINE = 8

_BESIDE_THE_POINT = re.compile(
    r"(?i)(?:^|/)(?:\.pathrule|\.changeset|docs?|examples?|vendor|node_modules)/"
    r"|(?:^|/)(?:changes|changelog|history|news|authors|license)(?:\.(?:txt))?$"
    r"|\.(?:md|mdx|rst|adoc|lock|sum|snap|png|jpe?g|svg|gif)$|-lock\.\w+$"
)
_TEST = re.compile(r"(?i)(?:^|[/._-])(?:tests?|specs?|conftest|testdata|fixtures?|cassettes?)(?:[/._-])")


def places_of(root: str, commit: Commit, is_explained: bool) -> list[str]:
    """The files that a commit was about, if they are few and still there.

    Tests count only where the commit changed nothing else.
    """
    files = [change.path for change in commit.changes if not _BESIDE_THE_POINT.search(change.path)]
    files = [file for file in files if not _TEST.search(file)] or (files if is_explained else [])
    if len(files) > MOST_FILES:
        return []
    deleted = {change.path for change in commit.changes if change.status == "D"}
    folders = [posixpath.dirname(file) for file in files if file in deleted]
    return _existing(root, files) or _existing(root, folders)


def _existing(root: str, paths: list[str]) -> list[str]:
    whole = {path: os.path.join(root, path) for path in paths if path}
    return [path for path, place in whole.items() if os.path.exists(place) and is_inside(place, root)]


def still_stands(root: str, commit: Commit, places: list[str]) -> bool:
    """Whether most of the lines that it added are still there, and most that it removed have not returned."""
    try:
        paths = (f":(literal){place}" for place in places)
        patch = git_log.ask(root, "diff-tree", "-p", "-U0", "--root", commit.hash, "--", *paths).splitlines()
    except GitRefused:  # A partial clone lacks the old contents.
        return True
    added, removed = (
        _telling([line[1:] for line in patch if line.startswith(sign) and not line.startswith(sign * 3)])
        for sign in (b"+", b"-")
    )
    added, removed = added - removed, removed - added
    contents = (read_file(os.path.join(root, place)) or b"" for place in places)
    now = _telling([line for content in contents for line in content.splitlines()])
    return 2 * len(added & now) >= len(added) and 2 * len(removed & now) <= len(removed)


def _telling(lines: list[bytes]) -> set[bytes]:
    squeezed = (b"".join(line.split()) for line in lines)
    return {line for line in squeezed if len(line) >= _SHORTEST_TELLING_LINE}
