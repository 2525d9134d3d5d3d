"""Furnishes a scratch folder with the files that a rule's example takes for granted."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from pathrule.actions.action import LOOK, MODIFY, RUN
from pathrule.actions.calls import ToolCall, plan_call
from pathrule.base.globs import ANY_DEPTH, translate
from pathrule.gates.confinement import ConfinedDisk
from pathrule.records.model import Example, Record

_WILDCARDS = str.maketrans("*?", "xx")
_MOST_FILES = 200
_SAMPLE = "sample"


def create_files(root: str, rule: Record, example: Example, call: ToolCall) -> None:
    """Make each file that the example names, and a sample in each part of the rule's scope."""
    Path(root, ".git").touch()
    entered = _entered(root, example)
    _make(root, [os.path.join(root, example.path), *(os.path.join(folder, _SAMPLE) for folder in entered)])
    actions = plan_call(call, root, ConfinedDisk(root)).actions
    runs = [action for action in actions if action.operation == RUN and action.path]
    # A command acts on no operand that is missing, so its words have to stand in for its actions.
    words = [os.path.join(run.path, word) for run in runs for word in run.commands[0][1:] if word[:1] != "-"]
    folders = [path for path in scope_places(root, rule) if "." not in os.path.basename(path)]
    folders += [action.path for action in actions if action.operation == RUN]
    _make(
        root,
        [
            *(os.path.join(folder, _SAMPLE) for folder in folders),
            *scope_places(root, rule),
            *(action.path for action in actions if action.operation not in (RUN, LOOK)),
            *words,
        ],
    )


def clear_targets(root: str, call: ToolCall) -> None:
    """Take away the files that the call writes or touches without reading them, so that it creates them."""
    actions = plan_call(call, root, ConfinedDisk(root)).actions
    needed = {action.path for action in actions if action.operation not in (MODIFY, LOOK)}
    for action in actions:
        if action.path not in needed and _is_within(root, action.path):
            with suppress(OSError):
                os.unlink(action.path)


def scope_places(root: str, rule: Record) -> list[str]:
    """A path that each pattern of the scope covers."""
    patterns = [pattern for scope in rule.paths for pattern in translate(scope) if pattern]
    paths = ["/".join(part for part in pattern if part != ANY_DEPTH) for pattern in patterns]
    return [os.path.normpath(os.path.join(root, path.translate(_WILDCARDS))) for path in paths]


def _entered(root: str, example: Example) -> list[str]:
    words = example.command.replace(";", " ").replace("(", " ").split()
    return [os.path.join(root, folder) for word, folder in pairwise(words) if word in ("cd", "pushd")]


def _make(root: str, paths: Iterable[str]) -> None:
    """Make empty files where there is nothing yet, the deepest first, so that their parents are folders."""
    files = sorted({os.path.normpath(path.translate(_WILDCARDS)) for path in paths}, key=len, reverse=True)
    for file in files[:_MOST_FILES]:
        if _is_within(root, file):
            with suppress(OSError, ValueError):
                os.makedirs(os.path.dirname(file), exist_ok=True)
                Path(file).touch(exist_ok=False)


def _is_within(root: str, path: str) -> bool:
    return os.path.normpath(path).startswith(os.path.join(root, ""))
