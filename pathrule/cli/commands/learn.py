"""Propose draft memories from reverts and explained fixes in git's history."""

from typing import Annotated

import typer

from pathrule.cli import output
from pathrule.cli.options import DryRun
from pathrule.importing.learning import DEFAULT_LIMIT, learn
from pathrule.workspace import Workspace


def command(
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="Consider the best N lessons.")
    ] = DEFAULT_LIMIT,
    dry_run: DryRun = False,
    as_json: output.JsonFlag = False,
) -> None:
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
        output.say("No agent gets them until they are approved: see `pathrule review --kind draft`.")
