"""Show what agents were told, what was stopped and what was written."""

import contextlib
import json
import sys
from typing import Annotated, cast, get_args

import typer

from pathrule.activity.events import Kind, LogEvent, Mention
from pathrule.activity.reading import Filter, follow_events, list_activity, read_moment
from pathrule.base.errors import UserError
from pathrule.cli import output
from pathrule.workspace import Workspace

_KINDS = get_args(Kind)
_RECORDS_SHOWN = 8
_ID_SHOWN = 8


def command(
    kinds: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help=f"Only these: {', '.join(_KINDS)}. Repeatable."),
    ] = None,
    record: Annotated[str, typer.Option(metavar="ID", help="Only events that name this record.")] = "",
    session: Annotated[
        str, typer.Option(metavar="ID", help="Only this session. The start of its id will do.")
    ] = "",
    agent: Annotated[str, typer.Option(metavar="ID", help="Only this subagent, likewise.")] = "",
    client: Annotated[str, typer.Option(metavar="NAME", help="Only this client, such as claude.")] = "",
    since: Annotated[
        str, typer.Option(metavar="TIME", help="Only since 30m, 2h, 7d, 2026-03-01 or the like.")
    ] = "",
    limit: Annotated[int, typer.Option("--limit", "-n", metavar="N", help="How many of the latest.")] = 50,
    offset: Annotated[int, typer.Option(metavar="N", help="How many of the latest to skip.")] = 0,
    follow: Annotated[
        bool, typer.Option("--follow", "-f", help="Go on printing new events; with --json, one a line.")
    ] = False,
    as_json: output.JsonFlag = False,
) -> None:
    if unknown := [kind for kind in kinds or () if kind not in _KINDS]:
        raise UserError(f"there is no kind '{unknown[0]}'; choose from {', '.join(_KINDS)}")
    moment = read_moment(since) if since else None
    wanted = Filter(cast(list[Kind], kinds or []), record, session, agent, client, moment)
    workspace = Workspace.find()
    if follow:
        with contextlib.suppress(KeyboardInterrupt):
            for event in follow_events(workspace, wanted, max(limit, 0)):
                output.say(json.dumps(event.model_dump(mode="json")) if as_json else _line(event, record))
                sys.stdout.flush()
        return
    activity = list_activity(workspace, wanted, limit, offset)
    if as_json:
        output.print_json(activity)
        return
    if activity.next_offset is not None:
        output.say(f"There are earlier events: add --offset {activity.next_offset}")
    for event in reversed(activity.events):
        output.say(_line(event, record))
    if not activity.events:
        output.say("Nothing is logged yet." if wanted == Filter([]) and not offset else "No event matches.")


def _line(event: LogEvent, wanted_record: str) -> str:
    ids = "/".join(each[:_ID_SHOWN] for each in (event.session, event.agent) if each)
    who = " ".join(f"{event.client or event.by} {ids}".split())
    what = " ".join(_details(event, wanted_record).split())
    return f"{event.at.astimezone():%Y-%m-%d %H:%M:%S}  {who:15}  {event.kind:8}  {what}"


def _details(event: LogEvent, wanted_record: str) -> str:
    if event.kind == "note":
        return event.summary + (f" Next: {'; '.join(event.next_steps)}" if event.next_steps else "")
    records = sorted(event.records, key=lambda each: each.id.casefold() != wanted_record.casefold())
    names = [_named(each) for each in records[:_RECORDS_SHOWN]]
    if len(records) > len(names):
        names.append(f"{len(records) - len(names)} more")
    if event.kind in ("write", "feedback", "waiver"):
        return ": ".join(filter(None, (", ".join(names), event.summary)))
    occasion = (event.tool or event.event) + (f", {event.size:,} characters" if event.size else "")
    return ": ".join(filter(None, (occasion, ", ".join(names))))


def _named(mention: Mention) -> str:
    part = {"title": "title only", "opening": "opening only"}.get(mention.form)
    facts = filter(None, (mention.why, part, mention.check, mention.path, mention.action, mention.feedback))
    return f"{mention.id} ({aside})" if (aside := ", ".join(facts)) else mention.id
