"""Copies of the user's files as they were before set-up changed them, kept outside the repository."""

import os
from datetime import UTC, datetime
from pathlib import Path

from pathrule.base.places import digest, state_folder
from pathrule.records.files import write_atomically

PRIVATE = 0o600
"""Settings can hold secrets, so a copy is for its owner alone."""


def folder() -> Path:
    return Path(state_folder(), "backups")


def back_up(file: Path, content: bytes) -> Path:
    """Keep one more copy, and return where it is."""
    copy = _copies(file) / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{file.name}"
    write_atomically(copy, content, mode=PRIVATE)
    return copy


def remember_original(file: Path, content: bytes | None) -> None:
    """Note what a file held before pathrule had any part in it. None: it did not exist."""
    if content is not None:
        write_atomically(_original(file), content, mode=PRIVATE)
    elif os.path.isfile(_original(file)):
        _original(file).unlink()


def original(file: Path) -> bytes | None:
    try:
        return _original(file).read_bytes()
    except OSError:
        return None


def _copies(file: Path) -> Path:
    return folder() / digest(str(file))


def _original(file: Path) -> Path:
    return _copies(file) / "original"
