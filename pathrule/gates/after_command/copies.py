"""Notes what a work tree's uncommitted files hold before a command, with copies where there is room.

A file is looked at once for each state that it is in. Its copy goes soon after it changes, unless a report
names it: then it is kept in another folder.
"""

from __future__ import annotations

import marshal
import os
import time

from pathrule.base.locks import delete_quietly, write_private
from pathrule.base.places import digest, state_folder
from pathrule.base.request import time_left
from pathrule.base.stamps import ABSENT, stat_fingerprint
from pathrule.gates.after_command.refs import read_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.base.contents import Content
    from pathrule.cache.trees import WorkTree
    from pathrule.gates.after_command.status import Status
    from pathrule.gates.after_command.stored import Noted

    Known = dict[str, tuple[Noted, bool, int]]
    """Each file as it was last noted, with whether git ignored it and how closely it is watched."""

ROOM_BYTES = 32 * 2**20
"""For the copies of one work tree's protected files; and as much again for those that text checks cover."""
_OUTDATED_BYTES = 4 * 2**20
"""Copies of earlier states stay up to this size, since another agent's command may still need them."""
_MOST_SECONDS = 3.0
_LIST = "list"


def note_files(tree: WorkTree, status: Status) -> dict[str, Noted]:
    """Note each file that may differ from HEAD. What there is no time for gets only its stamp."""
    folder = os.path.join(state_folder(), "copies", digest(tree.root))
    earlier, copies = _read_list(folder, tree)
    files: dict[str, Noted] = {}
    known: Known = {}
    for path in status.paths:
        stamp = stat_fingerprint(os.path.join(tree.root, path), follows=False)
        files[path] = stamp, -1, "", ""
        if path in earlier:
            noted, was_ignored, _ = earlier[path]
            is_there = not noted[3] or noted[3][len(folder) + 1 :] in copies
            if noted[0] == stamp and was_ignored == (path in status.ignored) and is_there:
                files[path], known[path] = noted, earlier[path]
    if len(known) < len(earlier):
        # Room may have come free, so the files that found none get another look.
        known = {path: each for path, each in known.items() if each[0][3] or not _could_be_copied(each)}
    if len(known) < max(len(files), len(earlier)):
        _note_new(tree, status, folder, files, known)
        _write_list(folder, tree, known)
    return files


def content_of(noted: Noted) -> Content | None:
    """What a file held when it was noted."""
    from pathrule.base.contents import Content, on_disk

    stamp, size, its_hash, copy = noted
    return None if stamp == ABSENT else on_disk(copy) or Content(size, its_hash)


def keep(copy: str) -> str:
    """Keep a copy that a report names beyond the file's next change. Returns where it is, or ""."""
    if not copy:
        return ""
    kept = os.path.join(state_folder(), "kept", os.path.basename(copy))
    try:
        os.makedirs(os.path.dirname(kept), 0o700, exist_ok=True)
        os.link(copy, kept)
    except OSError:
        return kept if os.path.exists(kept) else _copy(content_of((0, -1, "", copy)), kept)
    return kept


def _could_be_copied(known: tuple[Noted, bool, int]) -> bool:
    from pathrule.base.contents import MOST_BYTES

    return bool(known[2]) and 0 <= known[0][1] <= MOST_BYTES


def _note_new(tree: WorkTree, status: Status, folder: str, files: dict[str, Noted], known: Known) -> None:
    """Fill in the files that are not `known`: the protected first, and the small before the large."""
    from pathrule.base.contents import on_disk
    from pathrule.gates.after_command.watching import BY_PATH, BY_TEXT, UNWATCHED, watched_files

    deadline = time.monotonic() + min(max(time_left(), 1), _MOST_SECONDS)
    room = {BY_PATH: ROOM_BYTES, BY_TEXT: ROOM_BYTES}
    for (_, size, _, copy), _, level in known.values():
        if copy:
            room[level] -= size
    waiting = []
    for file in watched_files(tree, [path for path in files if path not in known], status.ignored):
        path, level = file.path, file.level
        if level and (content := on_disk(file.absolute)):
            waiting.append((-level, content.size, path, content))
            files[path] = files[path][0], content.size, "", ""
        else:
            known[path] = files[path], path in status.ignored, UNWATCHED
    for order, size, path, content in sorted(waiting):
        if time.monotonic() > deadline:
            return
        level = UNWATCHED if -order == BY_TEXT and content.is_binary() else -order
        stamp, copy = files[path][0], ""
        if level and size <= room[level]:
            name = f"{digest(f'{tree.root} {path} {stamp}')}-{os.path.basename(path)[-50:]}"
            copy = _copy(content, os.path.join(folder, name))
            room[level] -= size if copy else 0
        files[path] = stamp, size, content.hash() if level == BY_PATH and not copy else "", copy
        known[path] = files[path], path in status.ignored, level


def _copy(content: Content | None, file: str) -> str:
    from pathrule.base.contents import UNREAD

    data = content.read() if content else UNREAD
    return file if data != UNREAD and _write(file, data) else ""


def _write(file: str, data: bytes) -> bool:
    partial = f"{file}.{os.getpid()}"
    try:
        write_private(partial, data)
        os.replace(partial, file)
    except OSError:
        delete_quietly(partial)
        return False
    return True


def _read_list(folder: str, tree: WorkTree) -> tuple[Known, set[str]]:
    """What was noted under the rules as they are now, and the names of the copies that are there."""
    try:
        generation, known = marshal.loads(read_from(os.path.join(folder, _LIST)))
        return (known if generation == tree.cache.generation else {}), set(os.listdir(folder))
    except (OSError, EOFError, ValueError, TypeError):
        return {}, set()


def _write_list(folder: str, tree: WorkTree, known: Known) -> None:
    from pathrule.activity.housekeeping import trim

    _write(os.path.join(folder, _LIST), marshal.dumps((tree.cache.generation, known)))
    trim(folder, _OUTDATED_BYTES, {_LIST, *(noted[3][len(folder) + 1 :] for noted, _, _ in known.values())})
