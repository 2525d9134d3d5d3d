"""The environment and folder on whose behalf code runs, and how long that caller waits.

A hook call reads these only here, so that one process can answer callers whose surroundings differ.
"""

from __future__ import annotations

import os
import sys
import time
from _thread import _local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_HOME_VARIABLE = "USERPROFILE" if sys.platform == "win32" else "HOME"
_serving = _local()
NO_DEADLINE = float("inf")


class Request:
    """A caller's environment and folder. Within a `with` block, it is this thread's `current_request()`."""

    def __init__(self, environment: Mapping[str, str], folder: str) -> None:
        self.environment = environment
        self.folder = folder
        self.deadline = NO_DEADLINE
        """When the work should be over, by `time.monotonic`."""

    @classmethod
    def of_this_process(cls) -> Request:
        try:
            return cls(os.environ, os.getcwd())
        except FileNotFoundError:  # A command has deleted the folder.
            return cls(os.environ, os.sep)

    def __enter__(self) -> None:
        _serving.request = self

    def __exit__(self, *exception: object) -> None:
        _serving.request = None


def current_request() -> Request:
    """The request that this thread is answering, or else the process's own."""
    return getattr(_serving, "request", None) or Request.of_this_process()


def time_left() -> float:
    """Seconds until the request's deadline, and negative past it. Only a hook call has one."""
    request: Request | None = getattr(_serving, "request", None)
    return request.deadline - time.monotonic() if request else NO_DEADLINE


def variable(name: str, default: str = "") -> str:
    """The value of one of the caller's environment variables."""
    return current_request().environment.get(name, default)


def is_set(name: str) -> bool:
    """Whether the caller has this environment variable, even an empty one."""
    return name in current_request().environment


def absolute(path: str) -> str:
    """As `os.path.abspath`, from the caller's folder."""
    return os.path.normpath(os.path.join(current_request().folder, path))


def expand_home(path: str) -> str:
    """As `os.path.expanduser`, with the caller's home folder."""
    if path[:2] in ("~", "~/", f"~{os.sep}") and (home := variable(_HOME_VARIABLE)):
        return home.rstrip(os.sep) + path[1:] or os.sep
    return os.path.expanduser(path)
