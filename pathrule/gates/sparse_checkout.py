"""Works out whether a `git sparse-checkout` command would take away the files that keep rules in force."""

from __future__ import annotations

import os

from pathrule.base.checkout import is_sparse
from pathrule.base.globs import covers, name_matches
from pathrule.base.text import UNKNOWN, text_on_disk
from pathrule.cache.trees import RepoPath
from pathrule.clients.registration import is_registration, unregisters
from pathrule.gates.guarded_files import own_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from pathrule.base.globs import Parts


def dropped_file(arguments: Sequence[str], folder: RepoPath) -> str:
    """The first such file that these arguments of the command leave out; empty if none, or if unknown."""
    tree = folder.tree
    verb, *kept = [word for word in arguments if not word.startswith("--")] or [""]
    starts_anew = verb == "set" or (verb == "init" and not is_sparse(tree.root))
    if not starts_anew or UNKNOWN in "".join(arguments) or {"--stdin", "--help", "-h"} & set(arguments):
        return ""
    has_patterns = "--no-cone" in arguments or any(sign in word for word in kept for sign in "*!")
    keeps = _matches if has_patterns or any(word.startswith("/") for word in kept) else _is_in_cone
    if keeps is _is_in_cone:
        kept = [os.path.normpath(folder.below(word).path) for word in kept]
    for file in own_files(tree.cache, tree.root):
        path = os.path.relpath(file, tree.root).replace(os.sep, "/")
        matters = not is_registration(file, tree.cache) or unregisters(text_on_disk(file), "")
        if matters and not keeps(kept, path) and os.path.exists(file) and RepoPath(tree, path).is_committed():
            return path
    return ""


def _is_in_cone(folders: Sequence[str], path: str, /) -> bool:
    """Whether the file is below one of the folders, or directly in a folder above one."""
    parent = os.path.dirname(path) + "/"
    cones = (folder.replace(os.sep, "/") + "/" for folder in folders)
    return any(parent.startswith(cone) or cone.startswith(parent) for cone in cones)


def _matches(patterns: Sequence[str], path: str, /) -> bool:
    """Whether patterns in the syntax of .gitignore keep the file. The nearest folder's last match decides."""
    parts = tuple(path.split("/"))
    for depth in range(len(parts), 0, -1):
        for pattern in reversed(patterns):
            is_for_folders = pattern.endswith("/")
            if (depth < len(parts) or not is_for_folders) and _names(
                pattern.removeprefix("!"), parts[:depth]
            ):
                return not pattern.startswith("!")
    return False


def _names(pattern: str, parts: Parts) -> bool:
    """Whether the pattern matches this very path. One without a slash inside matches at any depth."""
    if "/" not in pattern.rstrip("/"):
        return name_matches(pattern.rstrip("/"), parts[-1])
    names = tuple(pattern.strip("/").split("/"))
    return ("**" in names or len(names) == len(parts)) and covers(names, parts)
