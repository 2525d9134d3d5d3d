"""Which of Claude Code's settings files register pathrule."""

from __future__ import annotations

import os

from pathrule.base.checkout import main_checkout, missing_records
from pathrule.base.places import STORE, find_root
from pathrule.base.stdlib import from_json
from pathrule.base.text import text_on_disk
from pathrule.clients.homes import home_folder

SHARED_SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
_RUN_INIT = (
    "run `pathrule init` in this clone, or its rules will be off whenever Claude Code starts in a subfolder."
)
_RUN_TWICE = "run `pathrule init` in this clone: its two settings files differ, so each hook runs twice."


def user_settings() -> str:
    return os.path.join(home_folder(".claude", "CLAUDE_CONFIG_DIR"), "settings.json")


def plugin_answers(launched: str, *, at_start: bool) -> bool:
    """Whether the plugin is to answer: in a repository with a store, where no settings register us.

    A session's start is also answered in a checkout that lacks its store, so that the user hears of it.
    """
    root = find_root(launched)
    if root is None or not (_root_with_store(root) or (at_start and missing_records(root))):
        return False
    return not (_registers_us(os.path.join(launched, SHARED_SETTINGS)) or _registered_in_subfolders(root))


def advice(cwd: str) -> tuple[str, ...]:
    """A notice, if a session that starts in a subfolder of this repository would have no hooks."""
    root = _root_with_store(cwd)
    return (_RUN_INIT,) if root and not _registered_in_subfolders(root) else ()


def double_registration(cwd: str) -> tuple[str, ...]:
    """A notice, if only one of the project's settings files was updated. The client merges equal handlers."""
    root = find_root(cwd) or cwd
    shared, local = (_hook_lines(os.path.join(root, name)) for name in (SHARED_SETTINGS, LOCAL_SETTINGS))
    return (_RUN_TWICE,) if shared and local and shared.isdisjoint(local) else ()


def _hook_lines(file: str) -> set[str]:
    try:
        groups = from_json(text_on_disk(file) or "{}")["hooks"]["PreToolUse"]
        lines = {str(handler.get("command")) for group in groups for handler in group["hooks"]}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return set()
    return {line for line in lines if "pathrule hook claude" in line}


def _root_with_store(folder: str) -> str | None:
    root = find_root(folder)
    return root if root and os.path.isdir(os.path.join(root, STORE)) else None


def _registered_in_subfolders(root: str) -> bool:
    local = (os.path.join(folder, LOCAL_SETTINGS) for folder in (root, main_checkout(root)))
    return any(map(_registers_us, (*local, user_settings())))


def _registers_us(file: str) -> bool:
    return "pathrule hook claude" in text_on_disk(file)
