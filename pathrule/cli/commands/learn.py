"""Propose drafts from git's history, or from what you told agents in past sessions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.base.wording import one_line
from pathrule.cli import drafts, output
from pathrule.cli.failures import USER_ERROR
from pathrule.cli.options import DryRun
from pathrule.clients.registry import client_names
from pathrule.importing.learning import DEFAULT_LIMIT, learn
from pathrule.workspace import Workspace

if TYPE_CHECKING:
    from pathrule.lessons.run import SessionLessons

_USUAL_PROMPTS = 200
_UNTIL_APPROVED = "No agent gets them until they are approved: see `pathrule review --kind draft`."


def command(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH", help="With --sessions: transcripts or folders.")
    ] = None,
    sessions: Annotated[
        bool, typer.Option("--sessions", help="Read this repository's transcripts, or those at a PATH.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(
            "--with",
            metavar="CLIENT",
            help=f"Have your model find the sessions' lessons: through {', '.join(client_names('asking'))}, "
            "or the endpoint in your own config.",
        ),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            "-n",
            metavar="N",
            help=f"Consider the best N lessons ({DEFAULT_LIMIT}), or with --sessions N prompts "
            f"({_USUAL_PROMPTS}).",
        ),
    ] = None,
    dry_run: DryRun = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Propose drafts from git's history, or from what you told agents in past sessions.

    By itself it reads reverts and explained fixes. --sessions lists the prompts that seem to hold a lesson,
    and sends nothing unless --with names a model. A second run goes on from the first, and repeats nothing.

    It looks at the last 20,000 commits, and leaves out those that changed over four files of code or have
    since been mostly rewritten.
    """
    if not sessions:
        if paths or model is not None:
            raise UserError(f"{'a PATH' if paths else '--with'} needs --sessions")
        _from_commits(DEFAULT_LIMIT if limit is None else limit, dry_run, as_json)
        return
    from pathrule.lessons.run import learn_from_sessions  # Its HTTP client is slow to load.

    if limit is not None and limit < 1:
        raise UserError("the limit must be at least 1")
    workspace = Workspace.find()
    report = learn_from_sessions(
        workspace,
        paths or [],
        limit=limit or _USUAL_PROMPTS,
        model=model,
        announce=output.warn,
        dry_run=dry_run,
        progress=output.progress,
    )
    if as_json:
        output.print_json(report)
    else:
        output.notify(report.notices)
        if not report.sessions:
            output.say(f"No session was found {f'at {paths[0]}' if paths else 'for this repository'}.")
        elif model is None or dry_run:
            _print_prompts(report, has_model=model is not None)
        else:
            _show_drafts(workspace, report)
    if report.model_failure:
        output.warn(f"error: {report.model_failure}")
        raise typer.Exit(USER_ERROR)


def _print_prompts(report: SessionLessons, *, has_model: bool) -> None:
    if report.prompts:
        rows = ((each.at[:10], each.session[:8], one_line(each.text)) for each in report.prompts)
        output.print_table(("DATE", "SESSION", "PROMPT"), rows)
        output.say()
    output.say(_counts(report))
    if has_model:
        output.say("This was a dry run: nothing was sent. --json shows each prompt as it would be.")
    elif report.unread:
        output.say(
            f"Listed {len(report.prompts):,} with a sign of a lesson. Most lessons have none: "
            "--with CLIENT has your model read the prompts and draft records."
        )


def _show_drafts(workspace: Workspace, report: SessionLessons) -> None:
    decided = {}
    if drafts.can_ask(workspace):
        decided = drafts.walk_through(workspace, report.drafts)
    else:
        for draft in report.drafts:
            drafts.print_draft(
                draft, f"Draft {draft.id}{f', proposed as {draft.proposed}' * bool(draft.checks)}"
            )
    saved = f"Saved {output.counted(len(report.drafts), 'draft')}"
    output.say(f"{saved}. {_counts(report)}{' Run this again to go on.' if report.unread else ''}")
    if len(decided) < len(report.drafts):
        output.say(_UNTIL_APPROVED)


def _counts(report: SessionLessons) -> str:
    unread, sessions = (
        output.counted(report.unread, "unread prompt"),
        output.counted(report.sessions, "session"),
    )
    return f"{unread} in {sessions}{f'; {report.known:,} were read before' if report.known else ''}."


def _from_commits(limit: int, dry_run: bool, as_json: bool) -> None:
    learned = learn(Workspace.find(), limit=limit, dry_run=dry_run)
    if as_json:
        output.print_json(learned)
        return
    for draft in learned.drafts:
        lines = (draft.title, f"For {', '.join(draft.paths)}", *filter(None, draft.body.splitlines()))
        output.say("\n  ".join((draft.id, *lines)) + "\n")
    output.notify(learned.notices)
    saved = f"{'Would save' if dry_run else 'Saved'} {output.counted(len(learned.drafts), 'draft')}"
    outcome = saved if learned.drafts else "Nothing new to learn"
    output.say(f"Read {output.counted(learned.commits, 'commit')}. {outcome}.")
    if learned.known:
        output.say(
            f"{learned.known} of the best {limit} were proposed before; a higher --limit looks further."
        )
    if learned.drafts and not dry_run:
        output.say(_UNTIL_APPROVED)
