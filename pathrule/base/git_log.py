"""Reads commits, and the files that they changed, whatever the user's git settings are."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pathrule.base.git import GitError, git

TIMEOUT = 300.0
LINK_MODE = "120000"
SHALLOW = "This clone is shallow: run `git fetch --unshallow`, or set `fetch-depth: 0` in CI."

_FORMAT = "%x00%H%x00%aN%x00%cI%x00%B"
_ARGUMENT_CHARACTERS = 20_000
"""Windows takes 32,767 on a command line."""

Depth = Literal["none", "empty", "shallow", "full"]
"""How much history there is: no git, no commit yet, the latest commits, or all."""


class CommittedChange(NamedTuple):
    status: str
    """git's letter: A, M, D, R or T."""
    path: str
    earlier_path: str
    """The same as `path`, unless the file was renamed."""


@dataclass(frozen=True)
class Commit:
    hash: str
    author: str
    at: str
    """When it was committed, in ISO 8601."""
    message: str
    changes: tuple[CommittedChange, ...]

    @property
    def short(self) -> str:
        return self.hash[:10]

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0].strip()


def ask(root: str, *arguments: str) -> bytes:
    """Run git on the history, offline, and return its output.

    A partial clone would download what it lacks. It fails instead, since pathrule stays offline.
    """
    return git(root, "-c", "protocol.allow=never", *arguments, timeout=TIMEOUT)


def ask_fields(root: str, *arguments: str) -> list[str]:
    """The output of a command that was given `-z`."""
    return os.fsdecode(ask(root, *arguments)).split("\0")[:-1]


def depth_of(root: str) -> Depth:
    try:
        is_shallow = ask(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
    except GitError:
        return "none"
    return "empty" if not resolve(root, "HEAD") else "shallow" if is_shallow else "full"


def resolve(root: str, name: str) -> str:
    """The hash of the commit that a name stands for; "" if there is none."""
    try:
        found = ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    except (GitError, ValueError):
        return ""
    return found.decode().strip()


def log(root: str, *arguments: str) -> list[Commit]:
    """Return the commits that `git log` lists for these arguments.

    With `--name-status` among the arguments, each commit has its changes.
    """
    settled = ("--no-show-signature", "--no-color", "--no-notes", "--root", "--encoding=UTF-8")
    fields = ask_fields(root, "log", "-z", *settled, f"--format={_FORMAT}", *arguments)
    commits, at = [], 0
    # No field of a change is empty, so the format's leading NUL tells where they end.
    while at < len(fields):
        commit, author, date, message = fields[at + 1 : at + 5]
        end = _next_empty(fields, at + 5)
        changes = tuple(file_changes(fields[at + 5 : end]))
        commits.append(Commit(commit, _text(author), date, _text(message).strip(), changes))
        at = end
    return commits


def log_of(root: str, commits: Sequence[str], *arguments: str) -> list[Commit]:
    """Return just these commits, in this order."""
    batches = in_batches(commits)
    return [each for batch in batches for each in log(root, "--no-walk=unsorted", *arguments, *batch, "--")]


def file_changes(fields: Sequence[str]) -> Iterator[CommittedChange]:
    """Reads what `--name-status -z` prints."""
    remaining = iter(fields)
    for field in remaining:
        status, first = field.strip()[0], next(remaining)
        yield CommittedChange(status, next(remaining) if status in "RC" else first, first)


def in_batches(arguments: Sequence[str]) -> Iterator[list[str]]:
    """Split arguments into lists that each fit on a command line."""
    batch: list[str] = []
    length = 0
    for argument in arguments:
        if batch and length + len(argument) > _ARGUMENT_CHARACTERS:
            yield batch
            batch, length = [], 0
        batch.append(argument)
        length += len(argument) + 3
    if batch:
        yield batch


def _next_empty(fields: list[str], start: int) -> int:
    try:
        return fields.index("", start)
    except ValueError:
        return len(fields)


def _text(field: str) -> str:
    return os.fsencode(field).decode("utf-8", "replace").replace("\r\n", "\n")
