"""Set pathrule up in this repository."""

from pathlib import Path
from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.operations import setup


def command(client: Annotated[list[str] | None, typer.Option(metavar="NAME")] = None) -> None:
    for path in setup.init(Path.cwd(), client or ["claude"]):
        output.say(f"wrote {path}")
