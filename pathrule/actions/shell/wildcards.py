"""The shell's wildcards, matched against a text or the planned disk."""

from __future__ import annotations

from pathrule.actions.overlay import FOLDER
from pathrule.base.globs import name_matches
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from pathrule.actions.shell.state import Shell

    Token = Callable[[str], bool] | None
    """A test for one character, or None for a star."""

_CLASSES = {
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:alnum:]": "a-zA-Z0-9",
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:space:]": " \t-\r",
    "[:blank:]": " \t",
    "[:xdigit:]": "0-9a-fA-F",
}
_LONGEST_PATTERN = 500


def spell_out_classes(text: str) -> str:
    for name, ranges in _CLASSES.items():
        text = text.replace(name, ranges)
    return text


class Wildcard:
    """A pattern with `*`, `?` and `[...]`. One whole `@(a|b)` or `!(a|b)` group also works."""

    def __init__(self, pattern: str) -> None:
        grouped = pattern[:2] in ("@(", "!(") and pattern.endswith(")")
        self._negated = grouped and pattern[0] == "!"
        self.understood = UNKNOWN not in pattern and len(pattern) <= _LONGEST_PATTERN
        choices = pattern[2:-1].split("|") if grouped else [pattern]
        self.understood &= not any(sign + "(" in choice for sign in "?*+@!" for choice in choices)
        self._choices = [_tokens(spell_out_classes(choice)) for choice in choices if self.understood]
        self._plain = pattern if self.understood and set(pattern).isdisjoint("[(\\") else None

    def matches(self, text: str) -> bool:
        if self._plain is not None:
            return name_matches(self._plain, text)
        return any(_matches(tokens, text) for tokens in self._choices) != self._negated


def any_matches(wildcards: list[Wildcard], text: str) -> bool:
    return any(wildcard.matches(text) for wildcard in wildcards)


def _tokens(pattern: str) -> list[Token]:
    tokens: list[Token] = []
    at = 0
    while at < len(pattern):
        character = pattern[at]
        at += 1
        if character == "[" and (end := pattern.find("]", at + 1 + pattern.startswith(("!", "^"), at))) > 0:
            tokens.append(_bracket(pattern[at:end]))
            at = end + 1
        elif character == "\\" and at < len(pattern):
            tokens.append(pattern[at].__eq__)
            at += 1
        else:
            tokens.append(None if character == "*" else bool if character == "?" else character.__eq__)
    return tokens


def _bracket(members: str) -> Token:
    negated = members[0] in "!^"
    members = members[negated:]
    ranges = []
    while members:
        size = 3 if len(members) > 2 and members[1] == "-" else 1
        ranges.append((members[0], members[size - 1]))
        members = members[size:]
    return lambda character: any(low <= character <= high for low, high in ranges) != negated


def _matches(tokens: list[Token], text: str) -> bool:
    at = position = 0
    star = resume = -1
    while position < len(text):
        test = tokens[at] if at < len(tokens) else "".__eq__
        if test is None:
            star, resume, at = at, position, at + 1
        elif test(text[position]):
            at, position = at + 1, position + 1
        elif star < 0:
            return False
        else:
            resume += 1
            at, position = star + 1, resume
    return not any(tokens[at:])


def glob(shell: Shell, pattern: str, cwd: str | None = None) -> list[str]:
    """Return the matching paths as the shell would spell them, then UNKNOWN if there may be others."""
    search = _Search(shell, shell.cwd if cwd is None else cwd)
    segments = pattern.split("/")
    found = [""]
    for position, segment in enumerate(segments):
        end = "/" * (position < len(segments) - 1)
        found = [name for start in found for name in search.step(start, segment, end)]
    return sorted(name for name in found if search.exists(name)) + [UNKNOWN] * search.incomplete


class _Search:
    def __init__(self, shell: Shell, cwd: str) -> None:
        self.shell = shell
        self.cwd = cwd
        self.incomplete = False

    def exists(self, name: str) -> bool:
        path, plan = self.shell.path(name, self.cwd), self.shell.plan
        return bool(path and (plan.is_folder(path) if name.endswith("/") else plan.exists(path)))

    def step(self, start: str, segment: str, end: str) -> list[str]:
        if not any(sign in segment for sign in "*?[(\\"):
            return [start + segment + end]
        if segment == "**" and "globstar" in self.shell.options:
            folders = self._folders_below(start)
            return folders if end else [name for folder in folders for name in self.step(folder, "*", "")]
        wildcard = Wildcard(segment)
        if not wildcard.understood:
            self.incomplete = True
            return []
        names = self._names(start, hidden=segment.startswith("."))
        self.shell.scan.spend(0, sum(map(len, names)) * len(segment) // 10)
        return [start + name + end for name in names if wildcard.matches(name)]

    def _names(self, start: str, *, hidden: bool) -> dict[str, str]:
        folder = self.shell.path(start or ".", self.cwd)
        names = self.shell.listing(folder) if folder else None
        self.incomplete |= names is None
        hidden = hidden or "dotglob" in self.shell.options
        return {name: kind for name, kind in (names or {}).items() if hidden or name[0] != "."}

    def _folders_below(self, start: str) -> list[str]:
        folders = [start]
        for folder in folders:
            names = self._names(folder, hidden=False)
            folders += [f"{folder}{name}/" for name, kind in names.items() if kind == FOLDER]
        return folders
