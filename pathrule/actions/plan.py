"""The actions of one tool call, and the disk as they would leave it."""

from __future__ import annotations

import os

from pathrule.actions.action import (
    CREATE,
    DELETE,
    HIDDEN,
    LOOK,
    MODIFY,
    READ,
    RUN,
    UNAWAITED,
    WRITES,
    Action,
    Joined,
    unknown_text,
)
from pathrule.actions.overlay import FILE, FOLDER, LINK, MISSING, Overlay, PlannedPath
from pathrule.base.globs import name_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from pathrule.actions.action import Command, Text


class CallPlan:
    """What one tool call would do. It takes absolute paths, and never changes the disk.

    actions   What the call would do, in order.
    opaque    The commands whose effect on files is not fully known, such as scripts.
    unsure    The spans of `actions` that may well not happen, such as a branch of an `if`.
    notices   What the user should hear, such as a limit that was passed.
    commands  Set by the shell scanner to the command at work, so that each action names it.
    variables  Likewise, that command's `NAME=value` words.
    """

    def __init__(self, disk: Overlay | None = None) -> None:
        self.actions: list[Action] = []
        self.opaque: list[Action] = []
        self.unsure: list[range] = []
        self.notices: list[str] = []
        self.in_background = False
        """Some command may go on after the call has returned."""
        self.commands: tuple[Command, ...] = ()
        self.variables: tuple[str, ...] = ()
        self._disk = disk or Overlay()
        self._has_copies = False

    @property
    def read_only(self) -> bool:
        return not self.opaque and not any(action.operation in WRITES for action in self.actions)

    # The disk at this point of the call

    def exists(self, path: str) -> bool:
        return self._node(path).kind != MISSING

    def is_folder(self, path: str) -> bool:
        return self._disk.get(self._disk.resolve(path)).kind == FOLDER

    def is_link(self, path: str) -> bool:
        node = self._node(path)
        return node.kind == LINK or os.path.islink(node.source)

    def is_tree(self, path: str) -> bool:
        """Whether it is a folder itself, and not a link to one."""
        return self.is_folder(path) and not self.is_link(path)

    def is_written(self, path: str) -> bool:
        """Whether the file's text comes from this call."""
        return self._disk.get(self._disk.resolve(path)).text is not None

    def text(self, path: str) -> Text:
        return self._disk.text(self._disk.resolve(path))

    def listing(self, folder: str) -> dict[str, str]:
        """Each name in the folder, with its kind: FILE, FOLDER or LINK."""
        return self._disk.listing(self._disk.resolve(folder))

    def real_path(self, path: str) -> str:
        return os.path.realpath(self._disk.resolve(path))

    def _node(self, path: str) -> PlannedPath:
        return self._disk.get(self._disk.resolve(path, last=False))

    # What the call does

    def look(self, path: str) -> None:
        self._add(Action(LOOK, self._disk.resolve(path)))

    def read(self, path: str) -> None:
        """Add a read of the file, and of its origin if the call has moved or copied it."""
        path = self._disk.resolve(path)
        self._add(Action(READ, path))
        if self._has_copies and (origin := self._disk.get(path).source) not in ("", path):
            self._add(Action(READ, origin))

    def read_picked(self, folder: str, pattern: str, excluded: Sequence[str] = ()) -> None:
        """Add reads of the files that a search's name pattern asks for.

        `.env*` and `*.env` ask for `.env`, while `*.ts` asks for no file in particular. To stay quick, the
        name is looked for only in the folder itself.
        """
        wanted = pattern.removeprefix("**/").lstrip("*")
        if "/" in wanted or not any(map(str.isalnum, wanted)):
            return
        for name in self.listing(folder) if "*" in wanted else [wanted]:
            is_left_out = any(name_matches(each.removeprefix("**/"), name) for each in excluded)
            if (
                name_matches(wanted, name)
                and not is_left_out
                and self.exists(path := os.path.join(folder, name))
            ):
                self.read(path)

    def write(self, path: str, text: Text = unknown_text) -> Action:
        path = self._disk.resolve(path)
        action = self._add(Action(self._write_operation(path), path, text=text))
        self._disk.put(path, PlannedPath(FILE, text=text))
        return action

    def append(self, path: str, text: Text) -> Action:
        return self.write(path, Joined([self.text(path), text]))

    def extend(self, write: Action, text: Text) -> None:
        """Add to a file that an earlier write still has open."""
        write.text = Joined([self.text(write.path), text])
        self._disk.put(write.path, PlannedPath(FILE, text=write.text))

    def change_within(self, folder: str) -> None:
        """Add a change to unknown files in a folder. Only the folder itself is named."""
        self._add(Action(MODIFY, self._disk.resolve(folder)))

    def delete(self, path: str) -> None:
        path = self._disk.resolve(path, last=False)
        if self.exists(path):
            self._add(Action(DELETE, path, tree=self.is_tree(path), follows=False))
            self._disk.put(path, PlannedPath(MISSING))

    def mkdir(self, path: str) -> None:
        """Add a new folder. It counts only as a look, since an empty folder breaks no check."""
        self.look(path)
        if not self.exists(path):
            self._disk.put(self._disk.resolve(path), PlannedPath(FOLDER))

    def link(self, path: str, target: str) -> None:
        """Make a symbolic link. The target may be relative to the link's folder."""
        path = self._disk.resolve(path, last=False)
        self._add(Action(self._write_operation(path), path, follows=False))
        self._disk.put(path, PlannedPath(LINK, target))

    def copy(self, source: str, path: str) -> None:
        """Copy a file, or a folder to a path that is not yet one."""
        path = self._disk.resolve(path)
        self._place(self._disk.get(self._disk.resolve(source)).copy(), path, moved=False)

    def move(self, source: str, path: str, text: Text | None = None) -> None:
        """Rename a file, link or folder. With `text`, the file also changes on the way."""
        node = self._node(source).copy()
        if os.path.islink(node.source) and node.kind != LINK and text is None:
            node = PlannedPath(LINK, os.readlink(node.source))
        node.text = text or node.text
        self.delete(source)
        self._place(node, self._disk.resolve(path, last=False), moved=True)

    def run(self, folder: str, *, opaque: bool) -> Action:
        action = self._add(Action(RUN, folder))
        if opaque:
            self.opaque.append(action)
        return action

    def hide_status(self, start: int, how: str = HIDDEN) -> int:
        """Note that the line's status does not show how the actions from `start` went. Returns their end."""
        for action in self.actions[start:]:
            action.status_goes = action.status_goes if action.status_goes == UNAWAITED else how
        return len(self.actions)

    def _place(self, node: PlannedPath, path: str, *, moved: bool) -> None:
        self._has_copies = True
        if node.kind == LINK:
            self.link(path, node.source)
            return
        if node.kind == FOLDER and (node.children or not node.source):
            # The folder differs from any on the real disk, so no single origin describes it.
            self._disk.put(path, node)
            children = {name: node.child(name) for name in self._disk.listing(path)}
            self._disk.put(path, PlannedPath(FOLDER))
            for name, child in children.items():
                self._place(child, os.path.join(path, name), moved=moved)
            return
        action = Action(self._write_operation(path), path, origin=node.source, follows=not moved)
        action.moved = moved and bool(node.source)
        action.tree = node.kind == FOLDER
        self._disk.put(path, node)
        if not action.tree:
            action.text = self._disk.text(path)
        self._add(action)

    def _write_operation(self, path: str) -> str:
        return MODIFY if self._disk.get(path).kind in (FILE, LINK) else CREATE

    def _add(self, action: Action) -> Action:
        action.commands, action.variables = self.commands, self.variables
        self.actions.append(action)
        return action
