"""The form in which a snapshot is stored between a command's two hooks."""

from __future__ import annotations

import marshal
import os

from pathrule.base.places import digest, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from pathrule.actions.action import Command

    Noted = tuple[int, int, str, str]
    """A file's stamp, size, hash and copy. The hash is only for a protected file that has no copy."""

    class TreeState(TypedDict):
        root: str
        rules: str
        """A file with the cache as it was; "" if none could be kept."""
        head: str
        reflog_end: int
        stashes: list[str]
        repositories: list[str]
        files: dict[str, Noted]
        """Each file that may differ from HEAD."""
        unfinished: dict[str, bool]
        """The files of an unfinished git operation, each with whether it is still as git wrote it."""
        beside: list[Command]
        """The commands that went on in the background."""
        notices: list[str]
        waivers: str
        """The text of the file that `pathrule waive` writes."""

    class Snapshot(TypedDict):
        format: int
        context: tuple[str, str]
        """The session and the agent."""
        started_ns: int
        monotonic_ns: int
        in_background: bool
        trees: list[TreeState]
        commands: list[Command]
        variables: tuple[str, ...]
        """The `NAME=value` words of all the commands."""
        opaque: list[tuple[str, tuple[Command, ...]]]
        """The folder and the commands of each step whose writes the before-call gate could not tell."""
        told: list[tuple[str, str]]
        """The rule and path of what the before-call gate has already said."""


SNAPSHOT_FORMAT = 3
"""Raise it with any change to what is stored: a command may upgrade pathrule between its two hooks."""
ENDED = "-ended"
"""Added to a snapshot's name while its command is being judged."""


def read_snapshot(file: str) -> Snapshot | None:
    """The snapshot in a file; None if that is missing, damaged or of another format."""
    try:
        with open(file, "rb") as stored:
            snapshot: Snapshot = marshal.loads(stored.read())
        return snapshot if snapshot["format"] == SNAPSHOT_FORMAT else None
    except (OSError, EOFError, ValueError, TypeError, LookupError):
        return None


def background_folder(root: str) -> str:
    """Where a work tree's background runs are noted. It exists only while there are some."""
    return os.path.join(state_folder(), "background", digest(root))
