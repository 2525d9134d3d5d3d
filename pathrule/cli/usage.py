"""Typer's help and usage errors, for people who need not know Python."""

import re
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

_RANGE = re.compile(r"  \[[\d<=>]*x[\d<=>]*\]$|; [\d<=>]*x[\d<=>]*(?=\]$)")
"""As in `[x>=0]` and `[default: 1; 0<=x<=9]`."""


class Group(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        """The commands by name. Typer would list one that has subcommands last."""
        return sorted(self.commands)


class Command(TyperCommand):
    allow_extra_args = True  # `parse_args` refuses them, with a remedy.

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            extra = super().parse_args(ctx, args)
        except typer.TyperException as error:
            ctx.fail(error.format_message())  # Only so do all errors say whose help to see.
        if extra and not ctx.resilient_parsing:
            ctx.fail(
                f"'{extra[0]}' is one argument too many. Put quotes round a pattern or a text with spaces, "
                "and repeat an option for each of its values."
            )
        return extra

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """The usage line's pieces, without Typer's braces round a required argument."""
        return [piece.replace("{", "").replace("}", "") for piece in super().collect_usage_pieces(ctx)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Write the options in sections, and without Python's types."""
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, TyperArgument):
                sections["Arguments"].append((parameter.metavar or "", parameter.help or ""))
            elif row := parameter.get_help_record(ctx):
                heading = getattr(parameter, "rich_help_panel", None) or "Options"
                sections.setdefault(heading, []).append((row[0], _RANGE.sub("", row[1])))
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
