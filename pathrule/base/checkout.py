"""Finds what git has of a repository, but this checkout lacks."""

from __future__ import annotations

import os

from pathrule.base.git import TRUNKS, GitError, git_answer, git_fields
from pathrule.base.places import STORE, git_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class MissingRecords:
    """Why a checkout lacks the repository's records, and how to get them."""

    def __init__(self, cause: str, remedy: str, *, lacks_rules: bool = True) -> None:
        self.message = f"{cause}, so {'its rules are off' if lacks_rules else 'some records do not arrive'}"
        self.remedy = remedy
        self.lacks_rules = lacks_rules

    def __str__(self) -> str:
        return f"{self.message}. {self.remedy}"


def missing_records(root: str) -> MissingRecords | None:
    """What this checkout lacks of the store. Git is asked only without a store, or if it is sparse."""
    is_there = os.path.isdir(os.path.join(root, STORE))
    if files := left_out(root, STORE):
        lacks_rules = not is_there or any(file.startswith(f"{STORE}/rules/") for file in files)
        cause = f"this sparse checkout leaves out {'part of ' if is_there else ''}{STORE}/"
        return MissingRecords(cause, sparse_remedy([STORE]), lacks_rules=lacks_rules)
    if is_there or git_folder(root) is None:
        return None
    if _has_store(root, "HEAD"):
        return MissingRecords(
            f"{STORE}/ was deleted from this checkout", f"Run `git checkout HEAD -- {STORE}`"
        )
    if os.path.isdir(os.path.join(main := main_checkout(root), STORE)):
        remedy = "Commit that folder there, and merge it into this branch"
        return MissingRecords(f"this worktree lacks the {STORE}/ of {main}", remedy)
    trunks = TRUNKS if _has_store(root, *TRUNKS) else ()
    if branch := next((name for name in trunks if _has_store(root, name)), ""):
        return MissingRecords(f"this branch lacks the {STORE}/ of {branch}", f"Merge {branch} into it")
    return None


def is_sparse(root: str) -> bool:
    """Whether the checkout is sparse, or once was."""
    return os.path.exists(os.path.join(git_folder(root) or root, "info", "sparse-checkout"))


def left_out(root: str, *paths: str) -> list[str]:
    """The tracked files, at or below these paths, that a sparse checkout leaves out."""
    if not paths or not is_sparse(root):
        return []
    try:
        listed = git_fields(root, "--literal-pathspecs", "ls-files", "-z", "-t", "--", *paths)
    except GitError:
        return []
    skipped = (line[len("S ") :] for line in listed if line.startswith("S "))
    return [file for file in skipped if not os.path.lexists(os.path.join(root, file))]


def sparse_remedy(folders: Iterable[str]) -> str:
    return f"Run `git sparse-checkout add {' '.join(dict.fromkeys(folders))}` at the repository's root"


def main_checkout(root: str) -> str:
    """The main checkout of a linked worktree, whose git folder is MAIN/.git/worktrees/NAME; else `root`."""
    folder = os.path.normpath(git_folder(root) or root)
    main, found, name = folder.partition(os.path.join(os.sep + ".git", "worktrees", ""))
    return main if found and os.sep not in name else root


def _has_store(root: str, *revisions: str) -> bool:
    """Whether any of the revisions has a store. One call of git serves for all."""
    stores = (f"{revision}:{STORE}" for revision in revisions)
    return bool(
        git_answer(root, "rev-list", "--ignore-missing", "--objects", "--filter=tree:0", *stores, "--")
    )
