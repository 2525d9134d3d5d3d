"""Logs what passes through the operations. As in the hook, a line that cannot be written is dropped."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from pathrule.activity import log
from pathrule.activity.events import COMMAND_LINE, OVER_HTTP, OVER_STDIO, Kind, Mention
from pathrule.base.request import variable
from pathrule.clients.profiles import profiles
from pathrule.clients.registry import client_names
from pathrule.records.store import Write
from pathrule.workspace import Actor, Workspace

_RECORDS_A_LINE = 200


@dataclass(frozen=True)
class Caller(Actor):
    """An agent that calls the MCP server."""

    is_agent: bool = True
    session: str = ""


def session_of(actor_name: str) -> str:
    """The session that started this process, by the id that its hooks get. Few clients tell it."""
    profile = profiles().get(_client(actor_name))
    return variable(profile.session_variable) if profile else ""


def log_writes(workspace: Workspace, writes: Sequence[Write]) -> None:
    written = [
        Mention(id=write.record.id, version=write.record.version, action=write.action)
        for write in writes
        if write.new != write.old or write.files
    ]
    for start in range(0, len(written), _RECORDS_A_LINE):
        log_event(workspace, "write", written[start : start + _RECORDS_A_LINE], by=workspace.actor.name)


def log_delivery(workspace: Workspace, tool: str, records: Sequence[Mention], size: int) -> None:
    if size:
        log_event(workspace, "delivery", records, tool=tool, size=size)


def log_event(workspace: Workspace, kind: Kind, records: Sequence[Mention] = (), **fields: object) -> bool:
    """Log one event of the workspace's actor. Returns whether it was written."""
    actor = workspace.actor
    if isinstance(actor, Caller):
        session, way = actor.session, OVER_HTTP if workspace.is_remote else OVER_STDIO
    else:
        session, way = session_of(actor.name), COMMAND_LINE
    mentions = [{name: value for name, value in asdict(record).items() if value} for record in records]
    who = {"client": _client(actor.name), "session": session, "event": way}
    return log.log(workspace.key, [{"kind": kind, "records": mentions, **who, **fields}])


def _client(actor_name: str) -> str:
    """The name that the client's hooks log, if it has any: `claude` for `claude-code/2.1`."""
    if actor_name.startswith("human:"):
        return ""
    program = actor_name.partition("/")[0]
    words = program.lower().replace("_", "-").split("-")
    return next((name for name in client_names("translator") if name in words), program)
