"""The lines that keep a clone's own files out of git."""

import re
from dataclasses import dataclass

from pathrule.clients.documents.document import BOM, newline_of

_MARK = "# Written by pathrule init in each clone"
_SPECIAL = re.compile(r"[\\*?\[ ]")


@dataclass(frozen=True)
class IgnoreRule:
    """One file's line in .gitignore. A comment above it tells it from a line of the user's own."""

    ignored: str
    path: str = ".gitignore"

    def install(self, text: str) -> str:
        if self._lines().search(text):
            return text
        newline = newline_of(text)
        lines = _MARK + newline + self._pattern()
        if text.removeprefix(BOM) and not text.endswith("\n"):
            return text + newline + lines + newline
        return text + lines + newline

    def uninstall(self, text: str) -> str:
        return self._lines().sub("", text)

    def is_blank(self, text: str) -> bool:
        return not text

    def _pattern(self) -> str:
        return "/" + _SPECIAL.sub(r"\\\g<0>", self.ignored)

    def _lines(self) -> re.Pattern[str]:
        return re.compile(rf"{re.escape(_MARK)}\r?\n{re.escape(self._pattern())}(?:\r?\n|\Z)")
