"""Finds a client's modules by its name, which is its folder's with hyphens for underscores."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

DEFAULT_CLIENT = "claude"
"""The one that `init` sets up where it finds none in use."""

_FOLDER = os.path.dirname(__file__)


def own_name(name: str) -> str:
    """The name that the config and the log have for a client, from any that people use."""
    name = name.lower().replace("_", "-")
    if _has(name.replace("-", "_"), "installer"):
        return name
    owners = (
        each for each in client_names("profile") if name in client_module(each, "profile").PROFILE.other_names
    )
    return next(owners, name)


def client_names(part: str = "installer") -> list[str]:
    """The clients that have this part: a module such as `installer` or `translator`."""
    return sorted(name.replace("_", "-") for name in os.listdir(_FOLDER) if _has(name, part))


def client_module(name: str, part: str) -> ModuleType:
    """Import one part of one client, and no other client. Raises LookupError if there is none."""
    folder = own_name(name).replace("-", "_")
    if not folder.isidentifier() or not _has(folder, part):
        raise LookupError(f"no client is called '{name}'; choose from {', '.join(client_names(part))}")
    module = f"{__package__}.{folder}.{part}"
    __import__(module)
    return sys.modules[module]


def _has(folder: str, part: str) -> bool:
    return os.path.isfile(os.path.join(_FOLDER, folder, f"{part}.py"))
