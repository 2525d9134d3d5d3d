"""Files as the text that checks judge."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False

MAX_TEXT_BYTES = 32 * 2**20
HEAD_BYTES = 8000
"""As in git, a file is binary if this much of its start has a NUL."""
_SMALL_BYTES = 2**16


def decode(data: bytes) -> str:
    """Any bytes as text with plain newlines, so that the way a file was saved changes no verdict."""
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
    return plain_newlines(data.decode(encoding, "replace").removeprefix("\ufeff"))


def is_binary(data: bytes) -> bool:
    """Whether a file that starts like this holds no text. UTF-16 with a byte order mark is text."""
    return "\0" in decode(data[:HEAD_BYTES])


def plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n")


def text_on_disk(path: str) -> str:
    """The file's text: empty if it is missing, UNKNOWN if it is unreadable, special or too large.

    A binary file gives BINARY, unless it is small: it may be a list of names for `xargs -0`.
    """
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return UNKNOWN
        with open(path, "rb") as file:
            if status.st_size > _SMALL_BYTES and is_binary(file.read(HEAD_BYTES)):
                return BINARY
            file.seek(0)
            return decode(file.read()) if status.st_size <= MAX_TEXT_BYTES else UNKNOWN
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except (OSError, ValueError):
        return UNKNOWN


UNKNOWN = "\uffff"
"""Stands, in a text or a word, for each stretch that cannot be worked out before the call."""
BINARY = "\0" + UNKNOWN
"""Stands for the text of a binary file, which is not read."""
ALLOW = "pathrule-allow"
"""Opens a comment that excepts one line from a rule."""
