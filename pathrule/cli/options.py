"""The parameters that several commands have."""

from typing import Annotated, Any

import typer

from pathrule.records.model import Layer

Texts = list[str] | None


def option(flag: str, metavar: str | None, help: str, section: str | None = None) -> Any:
    """A Typer option. `section` is the heading that it stands under in the help."""
    return typer.Option(
        flag, metavar=metavar, help=help, case_sensitive=False, show_default=False, rich_help_panel=section
    )


Id = Annotated[str, typer.Argument(metavar="ID", help="The record's id, as `pathrule list` shows it.")]
InLayer = Annotated[Layer | None, option("--layer", None, "Which one, if several layers have this id.")]
NoPath = Annotated[bool, option("--no-path", None, "Attach it to no path: it is found by relevance only.")]
DryRun = Annotated[bool, option("--dry-run", None, "Show what would happen, and change nothing.")]
