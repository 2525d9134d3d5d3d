"""Reads `.pathrule/config.toml`."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pathrule import __version__
from pathrule.base.places import STORE, digest
from pathrule.records.decoding import NotText, decode
from pathrule.records.files import is_inside, read_limited
from pathrule.records.header.spelling import Vocabulary
from pathrule.records.model import Problem

FORMAT = 1
MAX_CONFIG_BYTES = 64 * 1024
BUDGETS = range(500, 10_001)
"""Clients cut an answer at 10,000 characters."""

_KEYS = Vocabulary(("format", "requires", "workspace_id", "hold", "clients", "companions", "budgets"))
_BUDGET_KEYS = Vocabulary(("session", "prompt", "tool"))
_VERSION = r"(?:>= *|v)?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})"
_HOLDS = Vocabulary(("high", "all", "off"))


class Config(NamedTuple):
    format: int = FORMAT
    workspace_id: str = ""
    """Empty when there is none. Otherwise safe as a folder's name."""
    hold: str = "high"
    clients: tuple[str, ...] = ()
    companions: tuple[str, ...] = ()
    """Those that were asked for. A client can bring its own besides."""
    session_budget: int = 6000
    prompt_budget: int = 3000
    tool_budget: int = 6000
    requires: str = ""
    """The oldest version of pathrule that the team means to use."""

    @property
    def budgets(self) -> dict[str, int]:
        return {"session": self.session_budget, "prompt": self.prompt_budget, "tool": self.tool_budget}

    @property
    def requires_newer(self) -> bool:
        """Whether this pathrule is older than the one that the team means to use."""
        return _release(self.requires) > _release(__version__)

    def key(self, root: str) -> str:
        """Return the name of the workspace's log and trash, with or without an id."""
        return self.workspace_id or digest(root)


def config_file(root: str) -> str:
    return os.path.join(root, STORE, "config.toml")


def read_config(root: str) -> tuple[Config, list[Problem]]:
    """Return the config and its faults. It never raises: what is missing or bad gets its default."""
    path = config_file(root)
    if not is_inside(path, root):
        return Config(), [Problem(path, 0, "a link leads out of the repository", "Replace it with a file")]
    try:
        text = decode(read_limited(path, MAX_CONFIG_BYTES)).text
    except (FileNotFoundError, NotADirectoryError):
        return Config(), []
    except (OSError, NotText) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        return Config(), [Problem(path, 0, f"cannot be read: {cause}", "Restore it from git")]
    reading = _Reading(path, text)
    config = Config(**dict(reading.settings()))
    if config.requires_newer:
        reading.problems.insert(0, old_version(root, config))
    if config.format > FORMAT:
        reading.problems.insert(0, newer_format(root, config))
    return config, reading.problems


def key_as_typed(table: dict[str, Any], key: str) -> str:
    """How the file spells a setting, so that an edit does not add it a second time."""
    return next((typed for typed in table if _KEYS.exact(typed) == key), key)


def newer_format(root: str, config: Config) -> Problem:
    message = f"the records have format {config.format}, and this pathrule knows only format {FORMAT}"
    return Problem(config_file(root), 0, message, "Upgrade pathrule")


def old_version(root: str, config: Config) -> Problem:
    message = (
        f"this repository requires pathrule {config.requires} or later, and this is {__version__}, "
        "so some rules may be off"
    )
    return Problem(config_file(root), 0, message, "Upgrade pathrule from where you installed it")


def _release(version: str) -> list[int]:
    """Return a version's first three numbers, such that 0.2 equals 0.2.0 and comes before 0.10."""
    return [*map(int, re.findall("[0-9]+", version)), 0, 0, 0][:3]


def _version(value: object) -> str | None:
    """Return the version that a setting names. It must be text, since to TOML 0.10 is 0.1."""
    found = isinstance(value, str) and re.fullmatch(_VERSION, value.strip())
    return found[1] if found else None


def _format(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"[1-9][0-9]{0,8}", str(value)) else None


def _workspace_id(value: object) -> str | None:
    return value.lower() if isinstance(value, str) and re.fullmatch(r"(?a)\w[\w-]{0,63}", value) else None


def _hold(value: object) -> str | None:
    return "off" if value is False else _HOLDS.exact(str(value))


def _names(value: object) -> tuple[str, ...] | None:
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return tuple(dict.fromkeys(name.strip().lower() for name in names))
    return None


def _budget(value: object) -> int | None:
    number = _format(value)
    return number if number is not None and number in BUDGETS else None


_SETTINGS: dict[str, tuple[Callable[[object], object], str]] = {
    "format": (_format, f"Write format = {FORMAT}"),
    "requires": (_version, 'Write the oldest version that will do, in quotes, such as "0.2"'),
    "workspace_id": (_workspace_id, "Use up to 64 letters, digits and hyphens, in quotes"),
    "hold": (_hold, f"Use {_HOLDS}, in quotes"),
    "clients": (_names, 'Write a list of names, such as ["claude"]'),
    "companions": (_names, 'Write a list of names, such as ["cursor"]'),
    "budgets": (_budget, f"Use a number of characters from {BUDGETS[0]} to {BUDGETS[-1]}"),
}


class _Reading:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.problems: list[Problem] = []

    def settings(self) -> Iterator[tuple[str, Any]]:
        table = self._table()
        for typed in filter(_BUDGET_KEYS.exact, table):
            self._report(typed, f"`{typed}` is ignored outside [budgets]", "Move it below that line")
        for key, typed, value in self._known(table, _KEYS):
            if key != "budgets":
                yield from self._valid(key, typed, value, *_SETTINGS[key])
            elif isinstance(value, dict):
                yield from self._budgets(value)
            else:
                self._report(typed, "`budgets` is not a table", f"Under [budgets], set {_BUDGET_KEYS}")

    def _budgets(self, table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        """Yield the settings under [budgets], and report any other that was appended there."""
        for typed in filter(_KEYS.exact, table):
            self._report(typed, f"`{typed}` is ignored under [budgets]", "Move it above that line")
        for event, typed, size in self._known(table, _BUDGET_KEYS):
            yield from self._valid(f"{event}_budget", typed, size, *_SETTINGS["budgets"])

    def _table(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            place = re.search(r"at line (\d+)", str(error))
            message = f"not valid TOML: {str(error).partition(' (at ')[0]}"
            self.problems.append(Problem(self.path, int(place[1]) if place else 0, message, "Correct it"))
        # One bad line must not cost the workspace id, and with it the user's personal records.
        table: dict[str, Any] = {}
        for line in self.text.split("\n[")[0].split("\n"):
            try:
                table = tomllib.loads(line) | table
            except (ValueError, RecursionError):
                continue
        return table

    def _known(self, table: dict[str, Any], keys: Vocabulary) -> Iterator[tuple[str, str, object]]:
        """Yield our key, the typed key and the value of each setting. Others may be a later version's."""
        for typed, value in table.items():
            if key := keys.exact(typed):
                yield key, typed, value
            elif key := keys.meant(typed):
                self._report(typed, f"`{typed}` is not a setting, and is read as `{key}`", "Rename it")
                yield key, typed, value

    def _valid(
        self, field: str, typed: str, value: object, read: Callable[[object], object], remedy: str
    ) -> Iterator[tuple[str, object]]:
        if (result := read(value)) is None:
            self._report(typed, f"`{typed}` cannot be {value!r:.80}, and is ignored", remedy)
        else:
            yield field, result

    def _report(self, key: str, message: str, remedy: str) -> None:
        found = re.search(rf"(?m)^[^#\n]*?\b{re.escape(key)}\b", self.text)
        line = self.text.count("\n", 0, found.end()) + 1 if found else 0
        self.problems.append(Problem(self.path, line, message, remedy))
