"""How the record commands word their results."""

from typing import Protocol

from pathrule.cli import output
from pathrule.operations.record_views import RecordSummary, WriteResult


class _Typed(Protocol):
    @property
    def type(self) -> str: ...

    @property
    def enforcement(self) -> str | None: ...


def report_write(result: WriteResult, as_json: bool) -> None:
    if as_json:
        output.print_json(result)
        return
    name = f"{kind_of(result)} {result.id}"
    if not result.changed:
        output.say(f"No change to {name}.")
    elif result.action == "removed":
        output.say(f"Removed {name}. `pathrule restore {result.id}` brings it back.")
    else:
        output.say(f"{result.action.capitalize()} {name} for {scope_of(result)}: {result.file}")
    for other in result.superseded:
        output.say(f"Deprecated {other}.")
    for hint in result.hints:
        output.warn(f"hint: {hint}")


def kind_of(record: _Typed) -> str:
    return f"{record.enforcement} rule" if record.type == "rule" else record.type


def scope_of(record: RecordSummary) -> str:
    paths = "the whole repository" if record.paths == ["."] else ", ".join(record.paths) or "no path"
    return f"{paths} except {', '.join(record.exclude)}" if record.exclude else paths
