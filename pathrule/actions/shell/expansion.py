"""Turns a word into the fields that a program would get."""

from __future__ import annotations

from pathrule.actions.shell.syntax import Literal, Parameter, Part, Word, plain_text
from pathrule.base.text import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathrule.actions.shell.state import Shell

    Field = list[tuple[str, bool]]
    """Stretches of text, each with whether it was quoted."""

_WILDCARDS = "*?[("


def expand_words(shell: Shell, words: list[Word]) -> list[str]:
    return [field for word in words for field in expand_word(shell, word)]


def expand_word(shell: Shell, word: Word) -> list[str]:
    spellings = [word]
    if any("{" in plain_text([part]) for part in word):
        from pathrule.actions.shell.braces import expand_braces

        spellings = expand_braces(word)
    fields = [field for spelling in spellings for field in _fields(shell, spelling)]
    return [name for field in fields for name in _file_names(shell, field)]


def expand_text(shell: Shell, word: Word) -> str:
    """Expand a word without splitting or wildcards, as for a variable's value."""
    return "".join(" ".join(_values(shell, part)) for part in _with_home(shell, word))


def expand_pattern(shell: Shell, word: Word) -> str:
    return _pattern([(" ".join(_values(shell, part)), part.quoted) for part in word])


def _values(shell: Shell, part: Part) -> list[str]:
    if isinstance(part, Literal):
        values = [part.text]
    elif isinstance(part, Parameter):
        from pathrule.actions.shell.parameters import parameter_values

        values = parameter_values(shell, part)
    else:
        from pathrule.actions.shell.substitutions import substitute

        values = [substitute(shell, part)]
    shell.scan.spend(len(values) / 20, sum(map(len, values)))
    return values


def _with_home(shell: Shell, word: Word) -> Word:
    head = plain_text(word[:1])
    if not head.startswith("~"):
        return word
    user, slash, rest = head[1:].partition("/")
    name = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user)
    folder = ((name and shell.lookup(name)) or [UNKNOWN])[0]
    return [Literal(folder, True), Literal(slash + rest, False), *word[1:]]


def _fields(shell: Shell, word: Word) -> list[Field]:
    fields: list[Field] = [[]]
    for part in _with_home(shell, word):
        for position, value in enumerate(_values(shell, part)):
            if position:
                fields.append([])
            if part.quoted or isinstance(part, Literal):
                fields[-1] += [(value, part.quoted)] if value or part.quoted else []
                continue
            first, *rest = _split(shell, value)
            fields[-1] += [(first, False)] if first else []
            fields += [[(piece, False)] if piece else [] for piece in rest]
    return [field for field in fields if field]


def _split(shell: Shell, value: str) -> list[str]:
    separators = "".join(shell.variables.get("IFS") or [" \t\n"])
    if UNKNOWN in separators or len(separators) > 20:
        return [UNKNOWN]
    pieces = value.translate(dict.fromkeys(map(ord, separators), "\0")).split("\0")
    shell.scan.spend(len(pieces) / 20)
    return pieces


def _file_names(shell: Shell, field: Field) -> list[str]:
    text = "".join(piece for piece, _ in field)
    wild = any(sign in piece for piece, quoted in field if not quoted for sign in _WILDCARDS)
    if not wild or UNKNOWN in text or text == "[" or "noglob" in shell.options:
        return [text]
    from pathrule.actions.shell.wildcards import glob

    return glob(shell, _pattern(field)) or ([] if "nullglob" in shell.options else [text])


def _pattern(field: Field) -> str:
    escapes = {ord(sign): "\\" + sign for sign in "\\]" + _WILDCARDS}
    return "".join(piece.translate(escapes) if quoted else piece for piece, quoted in field)
