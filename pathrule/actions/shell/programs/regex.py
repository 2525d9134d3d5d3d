"""The regular expressions of sed, grep and Perl, run only where they are sure to end quickly."""

from __future__ import annotations

import math
import re

from pathrule.actions.shell.wildcards import spell_out_classes
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.state import Scan

BASIC, EXTENDED, PERL, FIXED = "basic", "extended", "perl", "fixed"
WHOLE_LINE, WHOLE_WORD = (r"\A", r"\Z"), (r"(?<!\w)", r"(?!\w)")

_TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|.", re.S)
_PERL_TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\(\?(?:[:=!]|<[=!])|\\.|.", re.S)
_WORD_EDGES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}
_LONGEST = 1_000


class CannotEvaluate(Exception):
    """The result cannot be worked out exactly, or not quickly."""


class BoundedRegex:
    """A pattern in one of the dialects, whose worst-case work is counted against the scan's limit."""

    def __init__(
        self, scan: Scan, pattern: str, dialect: str, flags: str = "", around: tuple[str, str] = ("", "")
    ) -> None:
        if UNKNOWN in pattern or len(pattern) > _LONGEST or not pattern:
            raise CannotEvaluate
        self._scan = scan
        tokens = _translate(pattern, dialect)
        if dialect != PERL and around != WHOLE_LINE and _prefers_longer_choice(tokens):
            raise CannotEvaluate
        if dialect != PERL and "m" not in flags:
            # An earlier step of a sed script may have put a newline into the line.
            flags += "s"
            tokens = [r"\Z" if token == "$" else token for token in tokens]
        try:
            self._compiled = re.compile(f"{around[0]}(?{flags}:{''.join(tokens)}){around[1]}")
        except (re.error, OverflowError):
            raise CannotEvaluate from None
        self._required_literal = "" if "i" in flags else _required_literal(tokens)
        self._loops, self._choices = _backtracking([*tokens, "$"] if any(around) else tokens)

    def may_match(self, text: str) -> bool:
        return self._required_literal in text

    def finds(self, text: str) -> list[re.Match[str]]:
        if not self.may_match(text):
            return []
        self._scan.matching_left -= math.comb(len(text) + self._loops, self._loops) * self._choices
        if self._scan.matching_left < 0:
            raise CannotEvaluate
        return list(self._compiled.finditer(text))


def _translate(pattern: str, dialect: str) -> list[str]:
    """The pattern in Python's dialect, one atom or operator at a time."""
    if dialect == FIXED:
        return [re.escape(character) for character in pattern]
    written = (_PERL_TOKEN if dialect == PERL else _TOKEN).findall(pattern)
    tokens: list[str] = []
    for position, token in enumerate(written):
        if token[0] == "[" and token[1:]:
            members = spell_out_classes(
                token[1:] if dialect == PERL else re.sub(r"\\(?![nt])", r"\\\\", token[1:])
            )
            if re.search(r"\[[:.=]|&&|\|\||--|~~", members):
                raise CannotEvaluate
            token = "[" + re.sub(r"(?<!\\)\[", r"\\[", members)
        elif token == "[":
            raise CannotEvaluate
        elif dialect != PERL and token in _WORD_EDGES:
            token = _WORD_EDGES[token]
        elif token[1:].isalnum() and token[1] not in "sSwWbBnt" + "dDAr" * (dialect == PERL):
            raise CannotEvaluate
        elif dialect == BASIC:
            token = _from_basic(token, tokens[-1:], written[position + 1 : position + 2])
        tokens.append(token)
    return tokens


def _from_basic(token: str, before: list[str], after: list[str]) -> str:
    if token[-1] in "(){}+?|":
        return token[1:] or "\\" + token
    at_start = before in ([], ["("], ["|"])
    is_plain = {"*": at_start or before == ["^"], "^": not at_start, "$": after not in ([], ["\\)"], ["\\|"])}
    return "\\" + token if is_plain.get(token) else token


def _prefers_longer_choice(tokens: list[str]) -> bool:
    """Whether POSIX, which takes the longest alternative, may differ from Python, which takes the first."""
    choices = list(filter(None, re.split(r"(?<!\\)[|()]", "".join(tokens)))) if "|" in tokens else []
    return any(
        later != one and later.startswith(one) for n, one in enumerate(choices) for later in choices[n:]
    )


def _required_literal(tokens: list[str]) -> str:
    """The longest text that every match holds."""
    runs, depth = [""], 0
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if token == "|" and depth == 0:
            return ""
        depth += (token[0] in "({") - (token in (")", "}"))
        plain = token not in tuple(".*+?^$(){}|") if len(token) == 1 else token[0] == "\\" and len(token) == 2
        if plain and not token[1:].isalnum() and depth == 0 and following not in ("*", "?", "{"):
            runs[-1] += token[-1]
        else:
            runs.append("")
    return max(runs, key=len)


def _backtracking(tokens: list[str]) -> tuple[int, int]:
    """How many positions in the text a match may choose freely, and how many other choices it has."""
    loops, choices = 1, 1
    groups = [False]
    for position, token in enumerate(tokens):
        before = tokens[position - 1] if position else ""
        if token[0] == "(":
            groups.append(False)
        elif token == ")" and groups[1:]:
            ambiguous = groups.pop()
            groups[-1] |= ambiguous
            if ambiguous and tokens[position + 1 : position + 2] in (["*"], ["+"], ["{"]):
                raise CannotEvaluate
        elif token in ("*", "+", "{"):
            groups[-1] = True
            loops += position < len(tokens) - 1  # Nothing after the last repeat can fail.
        elif token == "|" or (token == "?" and before not in ("*", "+")):
            groups[-1] = True
            choices = choices + 1 if token == "|" and not groups[1:] else choices * 2
    return loops, choices
