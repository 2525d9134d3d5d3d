"""Where clients keep their user-level files. Translators need these too, so this module is light."""

from __future__ import annotations

import os
import sys

from pathrule.base.request import absolute, expand_home, variable


def home_folder(name: str, moved_by: str = "") -> str:
    """A folder in the user's home, unless the client's environment variable names another."""
    return absolute((moved_by and variable(moved_by)) or expand_home(os.path.join("~", name)))


def xdg_folder(name: str) -> str:
    """A program's folder under ~/.config, or wherever the user has moved that."""
    return os.path.join(home_folder(".config", "XDG_CONFIG_HOME"), name)


def application_folder(name: str) -> str:
    """Where the system has desktop applications keep their settings."""
    if sys.platform == "win32":
        return os.path.join(home_folder("AppData/Roaming", "APPDATA"), name)
    if sys.platform == "darwin":
        return os.path.join(home_folder("Library/Application Support"), name)
    return xdg_folder(name)
