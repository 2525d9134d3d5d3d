"""What is on disk, to compare before and after."""

import os


def contents(root, without=(".git",)):
    """Every file, link and folder."""
    found = {path: path.relative_to(root) for path in root.rglob("*")}
    return {
        name.as_posix(): os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
        for path, name in found.items()
        if name.parts[0] not in without
    }


def users_files(repo):
    return contents(repo.root, without=(".git", ".pathrule"))
