"""How a client is run for one answer. Its `asking.py` defines `launch(question)` and `read_reply(output)`.

The run has no hooks, no MCP servers and no tool that reaches anything. It starts outside the repository.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pathrule.base.text import text_on_disk
from pathrule.clients.declaration import ConfigFile


@dataclass(frozen=True)
class Launch:
    arguments: Sequence[str]
    stdin: str
    """The question, which is too long for an argument, and would be shown to other users there."""
    variables: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """Settings for the run, by their path in its folder."""


@dataclass(frozen=True)
class ModelReply:
    text: str | None = None
    """None if the model did not answer."""
    error: str = ""


def json_lines(output: str) -> Iterator[dict[str, Any]]:
    """The lines of the output that are JSON objects."""
    for line in output.split("\n"):
        with suppress(ValueError):
            if isinstance(value := json.loads(line), dict):
                yield value


def server_names(files: Sequence[object]) -> list[str]:
    """The MCP servers in an installer's files, for a client that can only switch them off by name."""
    return [
        name
        for file in files
        if isinstance(file, ConfigFile) and file.servers and Path(file.path).is_file()
        for name in file.parse(text_on_disk(file.path)).container(file.servers.under, dict)
    ]
