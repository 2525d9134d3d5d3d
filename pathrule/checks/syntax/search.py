"""Searches code with ast-grep. It can panic, crash and hang, so only a worker's child runs this."""

from __future__ import annotations

import os
from importlib.machinery import PathFinder

from pathrule.base.text import ALLOW, UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from typing import Any

_PACKAGE = "ast_grep_py"
_MOST_MATCHES = 50
_MOST_COMPARED = 200
_LAYOUT = str.maketrans("'`", '""', " \t\n;,()\\")
"""Takes out of a match what a formatter changes."""
_BETWEEN_WORDS = str.maketrans(dict.fromkeys("!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", " "))

_loaded: list[Any] = []
_trees: dict[tuple[str, str], Any] = {}
"""The latest file before and after, for the next rule."""


class _Match:
    def __init__(self, node: Any, lines: list[str]) -> None:
        row = node.range().start.line
        self.line: int = row + 1
        self.text: str = node.text()
        self.bare = self.text.translate(_LAYOUT)
        self.place = (self.bare, lines[row], bool(row) and ALLOW in lines[row - 1])
        self.opening = self.text.partition("\n")[0] if "\n" in self.text else ""

    def words(self) -> set[str]:
        return set(self.text.translate(_BETWEEN_WORDS).split())


def native_module() -> ModuleSpec | None:
    """Find ast-grep's compiled module, without loading it. Its package would import the slow `typing`."""
    package = PathFinder.find_spec(_PACKAGE)
    folders = package and package.submodule_search_locations
    return PathFinder.find_spec(f"{_PACKAGE}.{_PACKAGE}", folders) if folders else None


def fault(config: dict[str, Any], languages: list[str]) -> str:
    """Why ast-grep refuses the rule in each of these languages; "" if one takes it or it is not installed."""
    reasons = []
    for language in languages:
        try:
            _matches(config, "", language)
        except ImportError:
            return ""
        except BaseException as error:  # A panic is no Exception.
            reasons.append(_reason(error))
        else:
            return ""
    return reasons[0]


def gained(
    config: dict[str, Any], language: str, before: str, after: str
) -> list[tuple[int, str]] | str | None:
    """The line and text of each match that is new in `after`.

    If ast-grep refuses the rule, its reason instead. None if it cannot be loaded.
    """
    try:
        new = [match for match in _matches(config, after, language) if UNKNOWN not in match.text]
        old = _matches(config, before, language) if new and before else []
    except ImportError:
        return None
    except BaseException as error:
        return _reason(error)
    old, new = _unpaired(old, new, lambda match: match.place)
    old, new = _unpaired(old, new, lambda match: match.bare)
    new = _not_edits(old, new, set(str(config["rule"].get("pattern", "")).translate(_BETWEEN_WORDS).split()))
    return [(match.line, match.text[:200]) for match in new[: None if ALLOW in after else _MOST_MATCHES]]


def _unpaired(
    old: list[_Match], new: list[_Match], key: Callable[[_Match], object]
) -> tuple[list[_Match], list[_Match]]:
    """What is left of each list when the matches with equal keys have been paired off."""
    spare: dict[object, list[_Match]] = {}
    for match in old:
        spare.setdefault(key(match), []).append(match)
    left = [match for match in new if not (spare.get(key(match)) and spare[key(match)].pop())]
    return [match for matches in spare.values() for match in matches], left


def _not_edits(gone: list[_Match], new: list[_Match], patterns_words: set[str]) -> list[_Match]:
    """Leave out each match that is an old one after an edit: it kept the opening line or half the words.

    A match may be a whole function, whose body must stay open to change.
    """
    spare = {match: match.words() - patterns_words for match in gone}
    left = []
    for match in new:
        words = match.words()
        for _, (old, had) in zip(range(_MOST_COMPARED), spare.items(), strict=False):
            if "" != old.opening == match.opening or (had and 2 * len(had & words) >= len(had)):
                del spare[old]
                break
        else:
            left.append(match)
    return left


def _matches(config: dict[str, Any], text: str, language: str) -> list[_Match]:
    if (text, language) not in _trees:
        if len(_trees) > 1:
            _trees.clear()
        _trees[text, language] = _library().SgRoot(text.encode("utf-8", "replace").decode(), language)
    lines = text.split("\n")
    return [_Match(node, lines) for node in _trees[text, language].root().find_all(config)]


def _library() -> Any:
    if not _loaded:
        if not (spec := native_module()) or not spec.loader:
            raise ImportError(_PACKAGE)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # A panic prints, and a client would show that.
        os.putenv("RUST_LIB_BACKTRACE", "0")
        module: Any = spec.loader.create_module(spec)
        spec.loader.exec_module(module)
        _loaded.append(module)
    return _loaded[0]


def _reason(error: BaseException) -> str:
    """The innermost of the numbered causes in ast-grep's message."""
    lines = [line.strip() for line in str(error).partition("Stack backtrace")[0].strip().split("\n")]
    cause = lines[-1].partition(": ")[2] if lines[-1][:1].isdigit() else lines[-1].removeprefix("error: ")
    return cause.partition(" Please check")[0].rstrip(".")[:200] or "it gives no reason"
