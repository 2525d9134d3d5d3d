"""Brace expansion: `a{b,c}` and `{1..3}`."""

from __future__ import annotations

from pathrule.actions.shell.state import MAX_ITEMS
from pathrule.actions.shell.syntax import Literal, Part, Word, plain_text
from pathrule.base.text import UNKNOWN

Atoms = list[str | Part]
"""A word with its unquoted text taken apart into characters."""

_LONGEST_WORD = 2_000


def expand_braces(word: Word) -> list[Word]:
    atoms: Atoms = []
    for part in word:
        atoms += plain_text([part]) or [part]
    if len(atoms) > _LONGEST_WORD:
        return [[*word, Literal(UNKNOWN, True)]]
    done: list[Word] = []
    waiting = [atoms]
    for _ in range(2 * MAX_ITEMS):
        if not waiting:
            return done
        if len(waiting) > 2 * MAX_ITEMS:
            break
        atoms = waiting.pop()
        if spellings := _expand_first(atoms):
            waiting += reversed(spellings)
        else:
            done.append(_word(atoms))
    return [*done, [Literal(UNKNOWN, True)]]


def _expand_first(atoms: Atoms) -> list[Atoms]:
    """Expand the leftmost group that holds a comma or a range."""
    open_groups: list[list[int]] = []
    closed: list[list[int]] = []
    for position, atom in enumerate(atoms):
        if atom == "{":
            open_groups.append([position])
        elif atom == "," and open_groups:
            open_groups[-1].append(position)
        elif atom == "}" and open_groups:
            closed.append([*open_groups.pop(), position])
    for marks in sorted(closed):
        choices = [atoms[marks[n] + 1 : marks[n + 1]] for n in range(len(marks) - 1)]
        if len(choices) == 1:
            choices = [list(item) for item in _range(choices[0])]
        if choices:
            return [atoms[: marks[0]] + choice + atoms[marks[-1] + 1 :] for choice in choices]
    return []


def _range(atoms: Atoms) -> list[str]:
    text = "".join(atom if isinstance(atom, str) else UNKNOWN for atom in atoms[:40])
    if text.count("..") not in (1, 2):
        return []
    first, last, step = [*text.split(".."), "1"][:3]
    letters = len(first) == len(last) == 1 and (first + last).isalpha()
    try:
        start, stop = (ord(first), ord(last)) if letters else (int(first), int(last))
        direction = 1 if stop >= start else -1
        numbers = range(start, stop + direction, direction * (abs(int(step)) or 1))
    except ValueError:
        return []
    padded = any(len(end) > 1 and end.startswith("0") for end in (first, last))
    width = max(len(first), len(last)) * padded
    items = [chr(number) if letters else str(number).zfill(width) for number in numbers[:MAX_ITEMS]]
    return items + [UNKNOWN] * bool(numbers[MAX_ITEMS:])


def _word(atoms: Atoms) -> Word:
    word: Word = []
    text = ""
    for atom in atoms:
        if isinstance(atom, str):
            text += atom
        else:
            word += [Literal(text, False), atom] if text else [atom]
            text = ""
    return [*word, Literal(text, False)]
