"""Where things are: the work tree that governs a path, and the user's cache and state folders."""

from __future__ import annotations

import os
import sys

from pathrule.base.request import expand_home, variable

STORE = ".pathrule"
WAIVERS = "waivers"
WORKING_MARK = "pathrule/working-%s"
"""Shows that a client's hook has worked. A shell must find it, so it is in XDG's folder on every system."""
BATCH_MARKS = "pathrule/awaiting-batch-end"
"""A folder beside that mark. It exists only while some context has work for the end of its batch."""
LEDGER_MARK = "pathrule/follows-sessions"
"""A file beside that mark. Until some session has had a ledger, the end of a turn has no work."""
IDLE_CALL_MARK = "pathrule/idle-call"
"""A file beside that mark. Its first line is the latest command's session and id, if its end is idle."""
_DIGEST_PRIME = 0xC3A5C85C97CB3127B4DB


def find_root(path: str) -> str | None:
    """The git work tree that holds an absolute path; outside git, the nearest folder with a store."""
    nearest_store = None
    while True:
        if _is_work_tree(path):
            return path
        store = f"{path.rstrip(os.sep)}{os.sep}{STORE}"
        if nearest_store is None and _exists(store) and os.path.isdir(store):
            nearest_store = path
        parent = os.path.dirname(path)
        if parent == path:
            return nearest_store
        path = parent


def may_be_root(folder: str) -> bool:
    """Whether `find_root` could stop at this folder."""
    return _is_work_tree(folder) or _exists(f"{folder}{os.sep}{STORE}")


def _is_work_tree(folder: str) -> bool:
    marker = f"{folder.rstrip(os.sep)}{os.sep}.git"
    return _exists(marker) and (_exists(f"{marker}{os.sep}HEAD") or os.path.isfile(marker))


def _exists(path: str) -> bool:
    """As `os.path.exists`, which spends most of its time on the exception for a missing path."""
    try:
        return os.access(path, os.F_OK)
    except ValueError:
        return False


def git_folder(root: str) -> str | None:
    """The work tree's own git folder. In a linked worktree or a submodule, `.git` is a file naming it."""
    marker = os.path.join(root, ".git")
    if os.path.isdir(marker):
        return marker
    try:
        with open(marker, "rb") as file:
            line = os.fsdecode(file.readline(4096)).strip()
    except OSError:
        return None
    return os.path.join(root, line[len("gitdir:") :].strip()) if line.startswith("gitdir:") else None


def is_linked_worktree(root: str) -> bool:
    return os.path.exists(os.path.join(git_folder(root) or root, "commondir"))


def worktrees_within(root: str) -> list[str]:
    """Return the repository's linked worktrees that lie inside this checkout, by path from its root."""
    listed, found = os.path.join(root, ".git", "worktrees"), []
    for name in os.listdir(listed) if os.access(listed, os.R_OK) else ():
        try:
            with open(os.path.join(listed, name, "gitdir"), "rb") as file:
                marker = os.path.realpath(os.path.join(listed, name, os.fsdecode(file.read(4096)).strip()))
        except OSError:
            continue
        if marker.startswith(os.path.join(root, "")) and os.path.exists(marker):
            found.append(os.path.dirname(marker)[len(root) + 1 :].replace(os.sep, "/"))
    return sorted(found)


def cache_folder() -> str:
    return _writable(_user_folder("cache", "~/.cache", "~/Library/Caches"), "cache")


def state_folder() -> str:
    return _writable(_user_folder("state", "~/.local/state", "~/Library/Application Support"), "state")


def data_folder() -> str:
    return _user_folder("data", "~/.local/share", "~/Library/Application Support")


def _writable(folder: str, kind: str) -> str:
    """The folder or, under a home that cannot be written, a private stand-in among the temporary files."""
    if os.access(folder, os.W_OK) or _make_private(folder) or sys.platform == "win32":
        return folder
    spare = f"{_stand_ins()}{kind}-{os.getuid()}"
    if not _make_private(spare):
        return folder
    status = os.lstat(spare)
    return spare if status.st_uid == os.getuid() and not status.st_mode & 0o077 else folder


def is_stand_in(path: str) -> bool:
    return path.startswith(_stand_ins() + "state-")


def _stand_ins() -> str:
    temporary = variable("TMPDIR")
    return os.path.join(temporary if os.path.isabs(temporary) else "/tmp", "pathrule-")


def _make_private(folder: str) -> bool:
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _user_folder(kind: str, on_linux: str, on_macos: str) -> str:
    """The folder that platformdirs names. It is slow to import, so the usual systems skip it."""
    default = {"linux": on_linux, "darwin": on_macos}.get(sys.platform)
    if default is None:
        import platformdirs

        return str(getattr(platformdirs, f"user_{kind}_dir")("pathrule", appauthor=False))
    chosen = variable(f"XDG_{kind.upper()}_HOME").strip()
    return os.path.join(chosen if os.path.isabs(chosen) else expand_home(default), "pathrule")


def digest(text: str) -> str:
    """A short file name for any text. Not for security: it stands in for hashlib, which is slow to import."""
    number = int.from_bytes(text.encode("utf-8", "surrogatepass"), "big")
    return f"{number % _DIGEST_PRIME:020x}"


def waivers_file(root: str) -> str:
    """Where a work tree's waivers for a while are kept."""
    return os.path.join(state_folder(), WAIVERS, f"{digest(root)}.json")


def pending_folder() -> str:
    return os.path.join(state_folder(), "pending")


def mark_path(mark: str) -> str:
    """Where a mark is kept that the hooks' command lines look for."""
    return os.path.join(variable("XDG_STATE_HOME") or expand_home("~/.local/state"), mark)


def leave_mark(mark: str) -> None:
    """Make an empty file at the mark's path, if that can be done."""
    if not _exists(path := mark_path(mark)):
        try:
            os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
            open(path, "wb").close()
        except OSError:
            pass
