"""Builds the Typer application, importing only the command that was asked for."""

import importlib
import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import pathrule
from pathrule.cli import failures, output, usage

_COMMANDS = Path(__file__).with_name("commands")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    progress = logging.getLogger("pathrule.progress")
    progress.addHandler(logging.StreamHandler())
    progress.setLevel(logging.INFO)
    progress.propagate = False
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        os._exit(code)  # `run` has dealt with it. On its way out, Python would complain once more.
    sys.exit(code)


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        app = build(arguments[:1] or _words_to_complete())
        code = app(arguments, prog_name="pathrule", standalone_mode=False)
        sys.stdout.flush()
    except SystemExit as stop:
        # Typer answers a closed pipe with 1, which here means findings.
        return failures.CLOSED_PIPE if isinstance(stop.__context__, BrokenPipeError) else int(stop.code or 0)
    except Exception as error:
        return failures.report(error, arguments)
    return int(code or 0)


def _words_to_complete() -> list[str]:
    """The line that a shell wants completed. bash passes it in one variable, and the rest in another."""
    return (os.environ.get("COMP_WORDS") or os.environ.get("_TYPER_COMPLETE_ARGS", "")).split()


def build(wanted: list[str] | None = None) -> typer.Typer:
    """The application. Commands that are not `wanted` are only listed; None wants them all."""
    app = typer.Typer(
        cls=usage.Group,
        callback=_options,
        invoke_without_command=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for file in sorted(_COMMANDS.glob("[a-z]*.py")):
        name = file.stem.rstrip("_")
        summary = file.read_text("utf-8").partition("\n")[0].strip('"')
        if wanted is not None and name not in wanted:
            app.command(name, short_help=summary)(lambda: None)
            continue
        module = importlib.import_module(f"pathrule.cli.commands.{file.stem}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name, short_help=summary)
        else:
            text = module.command.__doc__ or summary
            app.command(name, cls=usage.Command, short_help=summary, help=text)(module.command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        output.say(f"pathrule {pathrule.__version__}")
        raise typer.Exit


def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Memories, rules and skills for coding agents, attached to paths in your repository.

    To begin, watch `pathrule demo`, or run `pathrule init` in a repository.
    """
    output.help_if_bare(context)
