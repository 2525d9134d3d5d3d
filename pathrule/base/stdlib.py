"""JSON, SQLite and SHA-256 from the C modules behind them.

Importing `json` and `sqlite3` costs as much as starting Python. These shortcuts rest on CPython's
private modules, so they all live here, and each falls back to the public one.
"""

from __future__ import annotations

import sys


def _load_sqlite_alone() -> None:
    """`_sqlite3` imports functools, and with it collections, only to get `lru_cache`. Lend it the C one."""
    if "functools" in sys.modules:
        return
    from _functools import _lru_cache_wrapper  # type: ignore[import-not-found]

    stand_in = sys.modules["functools"] = type(sys)("functools")
    vars(stand_in)["lru_cache"] = lambda size: (
        lambda function: _lru_cache_wrapper(function, size, False, tuple)
    )
    try:
        __import__("_sqlite3")
    finally:
        del sys.modules["functools"]


TYPE_CHECKING = False
if TYPE_CHECKING:
    from json.encoder import encode_basestring_ascii
    from sqlite3 import Connection
    from sqlite3 import Error as DatabaseError
    from typing import Any
else:
    try:
        _load_sqlite_alone()
        from _json import encode_basestring_ascii
        from _sqlite3 import Connection
        from _sqlite3 import Error as DatabaseError
    except (ImportError, AttributeError):
        from json.encoder import encode_basestring_ascii
        from sqlite3 import Connection
        from sqlite3 import Error as DatabaseError

__all__ = ["Database", "DatabaseError", "from_json", "short_hash", "to_json"]


class Database(Connection):
    """A connection that closes when its last user drops it, since a cache has no single owner.

    Open it with `check_same_thread=False`: any thread may be that last user.
    """

    def __del__(self) -> None:
        try:
            self.close()
        except DatabaseError:
            pass  # It never opened.


class _DecoderSettings:
    strict = True
    array_hook = object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def from_json(text: str) -> Any:
    """As `json.loads`."""
    text = text.strip()
    try:
        from _json import make_scanner

        value, end = make_scanner(_DecoderSettings)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:
        pass  # The public module gives the proper error.
    import json

    return json.loads(text)


def to_json(value: object) -> str:
    """As `json.dumps`, compact and in ASCII, for plain data with finite numbers."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join(f"{to_json(key)}:{to_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(to_json, value)) + "]"
    return "null" if value is None else str(value).lower()


def short_hash(data: bytes) -> str:
    """The first 12 digits of the SHA-256. hashlib would load OpenSSL, which takes 4 MB."""
    try:
        module = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256")
    except ImportError:
        module = __import__("hashlib")
    return str(module.sha256(data).hexdigest()[:12])
