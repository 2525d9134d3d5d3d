"""Files as the text that checks judge."""

from __future__ import annotations

import os
import stat

TYPE_CHECKING = False

MAX_TEXT_BYTES = 32 * 2**20


def decode(data: bytes) -> str:
    """Any bytes as text with plain newlines, so that the way a file was saved changes no verdict."""
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
    return plain_newlines(data.decode(encoding, "replace").removeprefix("\ufeff"))


def plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n")


def text_on_disk(path: str) -> str:
    """The file's text: empty if it is missing, UNKNOWN if it is unreadable, special or too large."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_TEXT_BYTES:
            return UNKNOWN
        with open(path, "rb") as file:
            return decode(file.read())
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except (OSError, ValueError):
        return UNKNOWN


UNKNOWN = "\uffff"
"""Stands, in a text or a word, for each stretch that cannot be worked out before the call."""
