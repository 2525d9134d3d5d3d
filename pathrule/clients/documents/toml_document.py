"""Edits TOML through tomlkit, which keeps comments and layout."""

import contextlib
import copy
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from pathrule.clients.documents.document import BOM, ConfigDocument, KeyPath, newline_of, spell

Change = Callable[[Any], None]
_ERROR_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


class TomlDocument(ConfigDocument):
    def _load(self, text: str) -> None:
        self.text = text
        try:
            self.data = tomllib.loads(text.removeprefix(BOM))
        except (ValueError, RecursionError) as error:
            place = _ERROR_PLACE.search(str(error))
            line = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
            raise self.refusal(line, f"not valid TOML: {_ERROR_PLACE.sub('', str(error))}") from None

    def line(self, path: KeyPath) -> int:
        """Find a member's line by the path's names, one after another. Neither parser keeps positions."""
        at = 0
        for name in (key for key in path if isinstance(key, str)):
            key = re.compile(rf"""^[^#\n]*?(?<![\w-])["']?{re.escape(name)}["']?[ \t]*[=.\]]""", re.MULTILINE)
            at = found.start() if (found := key.search(self.text, at)) else at
        return self.text.count("\n", 0, at) + 1

    def is_blank(self, path: KeyPath = ()) -> bool:
        return not self.find(path) if path else not self.text.removeprefix(BOM).strip()

    def _store(self, path: KeyPath, value: Any) -> None:
        def store(parent: Any) -> None:
            if isinstance(parent, list) and path[-1] == len(parent):
                parent.append(value)
            else:
                parent[path[-1]] = value

        self._edit(path, store, appendix=_as_table(path, value))

    def delete(self, path: KeyPath) -> None:
        self._edit(path, lambda parent: parent.__delitem__(path[-1]))

    def _edit(self, path: KeyPath, change: Change, appendix: str = "") -> None:
        """Change the container that holds `path`, in the first way whose text means just that."""
        expected = copy.deepcopy(self.data)
        change(_descend(expected, path[:-1]))
        newline = newline_of(self.text)
        mark = BOM if self.text.startswith(BOM) else ""
        old = self.text.removeprefix(mark).replace(newline, "\n")
        with contextlib.suppress(TOMLKitError):
            for new in _rewrites(old, path, change, appendix):
                if _means(new, expected):
                    self._load(mark + new.replace("\n", newline))
                    return
        fault = f"`{spell(path)}` cannot be edited as it is written; give it a [table] of its own"
        raise self.refusal(self.line(path), fault)


def _as_table(path: KeyPath, value: Any) -> str:
    """A table's text with its full header; empty for any other value."""
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in path):
        return ""
    for key in reversed(path):
        value = {key: value}
    return tomlkit.dumps(value)


def _rewrites(old: str, path: KeyPath, change: Change, appendix: str) -> Iterator[str]:
    if appendix:  # Anywhere but at the end, a new table could part a comment from what it heads.
        yield f"{old}\n{appendix}" if old else appendix
    tree = tomlkit.parse(old)
    change(_descend(tree, path[:-1]))
    yield _with_trailing_comments(old, tree.as_string())


def _means(text: str, data: dict[str, Any]) -> bool:
    try:
        return bool(_essence(tomllib.loads(text)) == _essence(data))
    except ValueError:
        return False


def _descend(container: Any, path: KeyPath) -> Any:
    for key in path:
        container = container[key]
    return container


def _essence(value: Any) -> Any:
    """Data in a form to compare: a table goes with its last key if it had no header, and nan is nan."""
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _essence(item)) != {}}
    return [_essence(item) for item in value] if isinstance(value, list) else repr(value)


def _with_trailing_comments(old: str, new: str) -> str:
    """Put back the comments after a removed table. tomlkit counts them in it, but they head what follows."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    same = next(
        (index for index, line in enumerate(after) if before[index : index + 1] != [line]), len(after)
    )
    rest = after[same:]
    gone = before[same : len(before) - len(rest)]
    if not gone or before[same + len(gone) :] != rest:
        return new
    kept: list[str] = []
    while gone and gone[-1].lstrip()[:1] in ("", "#"):
        kept.insert(0, gone.pop())
    head = after[:same]
    if head[-1:] == ["\n"] and (kept + rest)[:1] in ([], ["\n"]):
        head.pop()  # The blank line that set the table apart.
    return "".join(head + kept + rest)
