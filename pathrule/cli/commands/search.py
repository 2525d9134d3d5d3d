"""Find records by what they say."""

import sys
from typing import Annotated

import typer

from pathrule.cli import filters, output
from pathrule.operations import search


def command(
    query: Annotated[
        list[str], typer.Argument(metavar="WORDS", help="Plain words, in any order. The first 64 count.")
    ],
    types: filters.Types = None,
    path: filters.Path = None,
    tags: filters.Tags = None,
    statuses: filters.Statuses = None,
    layer: filters.InLayer = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="How many records to show, up to 100.")
    ] = search.DEFAULT_LIMIT,
    offset: Annotated[int, typer.Option(metavar="N", help="How many of the best to skip.")] = 0,
    as_json: output.JsonFlag = False,
) -> None:
    """Find records by what they say. Only stable ones are searched, unless --status asks for others."""
    result = search.search(
        filters.workspace_of(layer),
        " ".join(query),
        types=types or (),
        path=path,
        tags=tags or (),
        statuses=statuses or (),
        limit=limit,
        offset=offset,
        progress=_show_progress,
    )
    if as_json:
        output.print_json(result)
        return
    for found in result.records:
        _print(found)
    if not result.records:
        output.say("No more records match." if offset else "No record matches.")
    if result.next_offset is not None:
        output.say(f"There are more: add --offset {result.next_offset}")
    output.notify(result.notices)


def _print(found: search.FoundRecord) -> None:
    facts = [found.type, ", ".join(found.paths) or "no path"]
    facts += [fact for fact in (found.layer, found.status) if fact not in ("team", "stable")]
    if found.superseded_by:
        facts.append(f"superseded by {', '.join(found.superseded_by)}")
    output.say(" ".join(f"{found.id}: {found.title} ({'; '.join(facts)})".split()))
    output.say(f"    {found.snippet}\n" if found.snippet else "")


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\rEmbedding records: {done} of {total}", end="\n" if done == total else "", file=sys.stderr)
