"""A repository with instruction files, and what an import makes of them."""

from pathrule.importing.instructions.collecting import read_instructions
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.importing.saving.plan import ImportPlan
from pathrule.workspace import Workspace
from tests.support.cli import pathrule

CONFIG = {".pathrule/config.toml": 'format = 1\nworkspace_id = "0f8fad5b-d9cb-469f-a165-70867728950e"\n'}


def lay_out(repo, files, links=None):
    repo.write(files)
    for link, target in (links or {}).items():
        (repo.root / link).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / link).symlink_to(target)


def read_files(repo, files, links=None):
    lay_out(repo, files, links)
    return read_instructions(RepoFiles.of(repo.root))


def scopes(found):
    return {draft.record.body: draft.record.paths for draft in found.drafts}


def notes(found):
    return "\n".join(f"{note.kind} {note.file}: {note.reason}" for note in found.notes)


def run_import(repo, *arguments, files=None):
    repo.write({**CONFIG, **(files or {})})
    return pathrule(repo.root, "import", "--json", *arguments).json


def outcomes(report):
    return {record["id"]: record["outcome"] for record in report["records"]}


def saved(repo):
    return {record.id: record for record in ImportPlan(Workspace.find(repo.root)).existing}


def snapshot(repo):
    files = (path for path in repo.root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def long_text(**sections):
    """A text that is too long for one record, with a section for each keyword."""
    filler = "\n".join(f"Filler sentence number {n} is here." for n in range(70))
    parts = [f"## {heading}\n\n{text}\n" for heading, text in {"Filler": filler, **sections}.items()]
    return (
        "# Guide\n\nAn opening that tells what this guide is for, and who should read it first.\n\n"
        + "\n".join(parts)
    )
