"""Share records between repositories."""

import sys
from collections import Counter
from collections.abc import Callable
from typing import Annotated

import typer

from pathrule.base.errors import UserError
from pathrule.cli import output, usage
from pathrule.cli.failures import USER_ERROR
from pathrule.cli.options import DryRun
from pathrule.cli.record_output import kind_of
from pathrule.packs import proposals
from pathrule.packs.fetching.source import PackSource, typed_source
from pathrule.packs.manifest import Manifests
from pathrule.packs.proposals import list_packs
from pathrule.packs.report import InstalledPack, PackFailure, PackReport, PackUpdates
from pathrule.workspace import Workspace

app = typer.Typer(
    cls=usage.Group,
    help="A pack is a folder of records, copied into this repository.",
    callback=output.help_if_bare,
    invoke_without_command=True,
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="As `pathrule pack list` shows it.")]
Ref = Annotated[str, typer.Option("--ref", metavar="REF", help="The git branch, tag or commit.")]
Sha256 = Annotated[str, typer.Option("--sha256", metavar="HEX", help="The archive's checksum.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


@app.command(cls=usage.Command)
def add(
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A built-in pack, a folder, a git URL or an https archive."),
    ],
    under: Annotated[
        str,
        typer.Option(metavar="PATH", help="Root its records under this folder: *.ts becomes PATH/**/*.ts."),
    ] = "",
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What to call it here.")] = "",
    ref: Ref = "",
    sha256: Sha256 = "",
    folder: Annotated[str, typer.Option(metavar="PATH", help="Where the pack lies within its source.")] = "",
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Preview a pack, and copy its records in.

    `pathrule pack list` names the built-in packs.
    """
    workspace = Workspace.find()
    found = typed_source(source, workspace.cwd, workspace.root, ref=ref, sha256=sha256, folder=folder)
    _require_pin(found, dry_run)
    _settle(proposals.add(workspace, found, under=under, name=name), yes, dry_run, as_json)


@app.command(cls=usage.Command)
def update(
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="As `pathrule pack list` shows it.")] = "",
    every: Annotated[bool, typer.Option("--all", help="Every pack of this repository.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; exit 1 if one is behind.")] = False,
    source: Annotated[str, typer.Option("--source", metavar="SOURCE", help="Where it comes from now.")] = "",
    ref: Ref = "",
    sha256: Sha256 = "",
    take: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Take the pack's version of this record. Repeatable."),
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Keep your version of this record. Repeatable.")
    ] = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: output.JsonFlag = False,
) -> None:
    """Merge a pack's changes with yours.

    With --all, a pack that fails does not stop the others. It exits 2, unless --check finds one behind.
    """
    if every == bool(name):
        raise UserError("give either a pack's name or --all")
    if every and (source or ref or sha256 or take or keep):
        raise UserError("--source, --ref, --sha256, --take and --keep are about one pack; give its name")
    if check and (take or keep):
        raise UserError("--check writes nothing, so leave out --take and --keep")
    workspace, dry_run = Workspace.find(), dry_run or check

    def updated(name: str) -> PackReport:
        found = proposals.next_source(workspace, name, typed=source, ref=ref, sha256=sha256)
        _require_pin(found, dry_run)
        # Whoever committed the manifest chose this source, so the user sees it before it is reached.
        output.warn(f"The source of {name} is {found}.")
        if found.reaches_out(workspace.root) and not (source or yes) and (sys.stdin.isatty() or not dry_run):
            _confirm("Fetch it?", "nothing was fetched", is_needed=check)
        proposal = proposals.update(workspace, name, found, take=take or (), keep=keep or ())
        if check and not as_json:
            _print_standing(proposal.report)
        return proposal.report if check else _carry_out(proposal, yes, dry_run, as_json)

    if every:
        updates = _for_every_pack(workspace, updated, as_json)
    else:
        updates = PackUpdates(packs=[updated(name)], failures=[])
    if as_json:
        output.print_json(updates if every else updates.packs[0])
    if check and any(pack.behind for pack in updates.packs):
        raise typer.Exit(output.FINDINGS)
    if updates.failures:
        raise typer.Exit(USER_ERROR)


@app.command(cls=usage.Command)
def remove(name: Name, yes: Yes = False, dry_run: DryRun = False, as_json: output.JsonFlag = False) -> None:
    """Move a pack's records to the trash."""
    _settle(proposals.remove(Workspace.find(), name), yes, dry_run, as_json)


@app.command("list", cls=usage.Command)
def list_(as_json: output.JsonFlag = False) -> None:
    """Show this repository's packs, and the built-in ones."""
    packs = list_packs(Workspace.find())
    if as_json:
        output.print_json(packs)
        return
    for pack in packs.installed:
        _print_installed(pack)
    output.print_table(
        ("BUILT IN", "WHAT IT GUARDS"), [(pack.name, pack.description) for pack in packs.built_in]
    )
    output.notify(packs.notices)


def _for_every_pack(workspace: Workspace, updated: Callable[[str], PackReport], as_json: bool) -> PackUpdates:
    names, updates = Manifests(workspace.root).names(), PackUpdates(packs=[], failures=[])
    if not (names or as_json):
        output.say("This repository has no packs.")
    for name in names:
        try:
            updates.packs.append(updated(name))
        except typer.Exit:
            continue  # The user said no to this one.
        except (UserError, OSError) as error:
            output.warn(f"error: {name}: {error}")
            updates.failures.append(PackFailure(name=name, error=str(error)))
    return updates


def _print_installed(pack: InstalledPack) -> None:
    output.say(_heading(pack))
    lists = {
        "records": pack.records,
        "edited": pack.edited,
        "removed": pack.missing,
        "in conflict": pack.conflicts,
    }
    output.say("".join(f"  {label}: {', '.join(ids)}\n" for label, ids in lists.items() if ids))


def _heading(pack: InstalledPack | PackReport) -> str:
    under = "" if pack.under == "." else f", under {pack.under}"
    return f"{pack.name}{under}, from {pack.source}"


def _require_pin(source: PackSource, dry_run: bool) -> None:
    if source.kind == "archive" and not (source.sha256 or dry_run):
        raise UserError("an archive is pinned by its checksum; give it with --sha256 (--dry-run shows it)")


def _settle(proposal: proposals.PackProposal, yes: bool, dry_run: bool, as_json: bool) -> None:
    report = _carry_out(proposal, yes, dry_run, as_json)
    if as_json:
        output.print_json(report)


def _carry_out(proposal: proposals.PackProposal, yes: bool, dry_run: bool, as_json: bool) -> PackReport:
    """Preview, ask and write. With `as_json`, nothing is printed."""
    report = proposal.report
    asks = report.changed and not (yes or dry_run)
    if asks and as_json:
        raise UserError("--json cannot ask; add --dry-run to preview, or --yes to write")
    if not as_json:
        _print_preview(report, in_full=dry_run or not yes)
    if asks:
        _confirm("Write these changes?", "nothing was written")
    if not dry_run:
        report = proposal.apply()
    if not as_json:
        output.notify(report.notices[len(proposal.report.notices) :])
        _print_outcome(report)
    return report


def _confirm(question: str, otherwise: str, *, is_needed: bool = False) -> None:
    """Ask, and end the command on a no. That is an error if a yes `is_needed`."""
    if not sys.stdin.isatty():
        raise UserError(f"{otherwise}, as there is no terminal to ask; add --yes, or --dry-run to preview")
    if not typer.confirm(question, err=True):
        if is_needed:
            raise UserError(otherwise)
        output.say(f"{otherwise.capitalize()}.")
        raise typer.Exit


def _print_standing(report: PackReport) -> None:
    if not report.behind:
        output.say(f"{report.name} is up to date.")
        return
    output.say(f"{report.name} is behind: run `pathrule pack update {report.name}`.")
    for record in report.records:
        if record.outcome == "conflict":
            output.say(f"  {record.id}: in conflict; add `--take {record.id}` or `--keep {record.id}`")
        elif record.outcome in ("created", "updated", "merged", "removed"):
            output.say(f"  {record.id}: would be {record.outcome}")
    output.notify(report.notices)


def _print_preview(report: PackReport, *, in_full: bool) -> None:
    for record in report.records:
        if in_full and record.diff:
            output.say(f"{record.diff}\n")
    output.say(_heading(report))
    rows = [
        (each.id, kind_of(each), each.outcome, output.some(each.paths) or "(no path)")
        for each in report.records
    ]
    output.print_table(("RECORD", "TYPE", "OUTCOME", "PATHS"), rows)
    for record in report.records:
        if record.reason:
            output.say(f"{record.id}: {record.reason}.")
    output.notify(report.notices)


def _print_outcome(report: PackReport) -> None:
    counts = Counter(record.outcome for record in report.records)
    if counts["conflict"]:
        output.say(
            f"Settle each conflict with `pathrule pack update {report.name} --take ID` or `--keep ID`."
        )
    if report.dry_run or not report.changed:
        output.say(
            "This was a dry run: nothing was written." if report.changed else "There is nothing to write."
        )
        return
    if counts["removed"]:
        output.say("`pathrule restore ID` brings a removed record back.")
    output.say("Done. Review the changes in .pathrule/, and commit them.")
