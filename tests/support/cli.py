"""Runs pathrule's command line in this process, which is much quicker than starting one."""

import contextlib
import functools
import io
import json
import sys
from dataclasses import dataclass
from unittest import mock

import typer

from pathrule.cli import app

_build = app.build


@functools.cache
def _command(*wanted):
    """Typer takes longer to build a command than most take to run, so each is built once."""
    return typer.main.get_command(_build(list(wanted)))


def run(arguments):
    with mock.patch.object(app, "build", lambda wanted: _command(*wanted)):
        return app.run(arguments)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def pathrule(folder, *arguments, stdin="", code=0):
    """Run `pathrule ARGUMENTS` in a folder. It must exit with `code`, unless that is None."""
    out, err, real_stdin = io.StringIO(), io.StringIO(), sys.stdin
    sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
    try:
        with contextlib.chdir(folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            outcome = Outcome(run([str(argument) for argument in arguments]), out.getvalue(), err.getvalue())
    finally:
        sys.stdin = real_stdin
    assert code in (None, outcome.code), outcome
    return outcome
