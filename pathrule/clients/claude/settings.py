"""Which of Claude Code's settings files register pathrule."""

from __future__ import annotations

import os

from pathrule.base.places import STORE, find_root, git_folder
from pathrule.base.text import text_on_disk
from pathrule.clients.homes import home_folder

SHARED_SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
_RUN_INIT = (
    "run `pathrule init` in this clone, or its rules will be off whenever Claude Code starts in a subfolder."
)


def user_settings() -> str:
    return os.path.join(home_folder(".claude", "CLAUDE_CONFIG_DIR"), "settings.json")


def plugin_answers(launched: str) -> bool:
    """Whether the plugin is to answer: in a repository with a store, where no settings register us."""
    root = _root_with_store(launched)
    if root is None:
        return False
    return not (_registers_us(os.path.join(launched, SHARED_SETTINGS)) or _registered_in_subfolders(root))


def advice(cwd: str) -> tuple[str, ...]:
    """A notice, if a session that starts in a subfolder of this repository would have no hooks."""
    root = _root_with_store(cwd)
    return (_RUN_INIT,) if root and not _registered_in_subfolders(root) else ()


def _root_with_store(folder: str) -> str | None:
    root = find_root(folder)
    return root if root and os.path.isdir(os.path.join(root, STORE)) else None


def _registered_in_subfolders(root: str) -> bool:
    local = (os.path.join(folder, LOCAL_SETTINGS) for folder in (root, _main_checkout(root)))
    return any(map(_registers_us, (*local, user_settings())))


def _main_checkout(root: str) -> str:
    """The main checkout of a linked worktree, whose git folder is MAIN/.git/worktrees/NAME."""
    folder = os.path.normpath(git_folder(root) or root)
    main, found, _ = folder.partition(os.path.join(os.sep + ".git", "worktrees", ""))
    return main if found else root


def _registers_us(file: str) -> bool:
    return "pathrule hook claude" in text_on_disk(file)
