"""All that the commands print. Records come from anyone, so their text never reaches a terminal raw."""

from __future__ import annotations

import json
import re
import shutil
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from pathrule.base.wording import some_of

if TYPE_CHECKING:
    from pydantic import BaseModel

Result = TypeVar("Result", bound="BaseModel")
Item = TypeVar("Item")

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FINDINGS = 1
"""The exit code of a command that ran well and found something wrong."""

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_GAP = "  "
_NARROWEST = 12
_NOTICES_SHOWN = 20
_NAMES_SHOWN = 2


def say(text: str = "") -> None:
    print(_inert(text))


def warn(text: str) -> None:
    print(_inert(text), file=sys.stderr)


def notify(notices: Sequence[str]) -> None:
    """Print notices to stderr, so that a pipe gets the result alone."""
    for notice in notices[:_NOTICES_SHOWN]:
        warn(f"notice: {notice}")
    if len(notices) > _NOTICES_SHOWN:
        warn(f"notice: there are {len(notices) - _NOTICES_SHOWN:,} more, which --json lists.")


def progress(items: Iterable[Item], label: str, length: int) -> Iterator[Item]:
    """Pass the items on, with a progress bar where stderr is a terminal."""
    hidden = not sys.stderr.isatty()
    with typer.progressbar(items, length=length, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield from bar


def help_if_bare(context: typer.Context) -> None:
    """Show a group's help if no subcommand was given."""
    if context.invoked_subcommand is None:
        say(context.get_help())


def some(names: Sequence[str]) -> str:
    """The first few names, for a table's cell."""
    return some_of(list(names), _NAMES_SHOWN)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def report(result: Result, as_json: bool, print_text: Callable[[Result], None]) -> None:
    if as_json:
        print_json(result)
    else:
        print_text(result)


def print_json(result: BaseModel | dict[str, str]) -> None:
    data = result if isinstance(result, dict) else result.model_dump(mode="json")
    text = json.dumps(data, indent=2, ensure_ascii=False)
    print(_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. On a terminal, all but the first are cut until the table fits."""
    lines = [[_inert(" ".join(str(cell).split())) for cell in row] for row in (heads, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    if sys.stdout.isatty() and len(widths) > 1:
        room = shutil.get_terminal_size().columns - len(_GAP) * (len(widths) - 1)
        while sum(widths) > room and max(widths[1:]) > _NARROWEST:
            widths[widths.index(max(widths[1:]), 1)] -= 1
    for line in lines:
        print(_GAP.join(map(_fit, line, widths)).rstrip())


def _inert(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def _fit(text: str, width: int) -> str:
    if _width(text) > width:
        text = text[:width]
        while _width(text) >= width:
            text = text[:-1]
        text += "…"
    return text + " " * (width - _width(text))
