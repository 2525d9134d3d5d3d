"""Makes packs, and runs the pack commands."""

import json

from tests.support.cli import pathrule


def page(body="Text.", **fields):
    return "".join(
        ["---\n", *(f"{key}: {json.dumps(value)}\n" for key, value in fields.items()), f"---\n{body}\n"]
    )


def pack(repo, *arguments):
    """Run `pathrule pack ... --yes`, and return each record's outcome."""
    report = pathrule(repo.root, "pack", *arguments, "--yes", "--json").json
    return {record["id"]: record["outcome"] for record in report["records"]}


def refusal(repo, *arguments):
    """The error of `pathrule pack ... --yes`, which must leave the repository as it was."""
    before = contents(repo)
    error = pathrule(repo.root, "pack", *arguments, "--yes", code=2).err
    assert contents(repo) == before
    return error


def contents(repo):
    return {path: path.is_file() and path.read_bytes() for path in (repo.root / ".pathrule").glob("**/*")}


def manifest(repo, name):
    return json.loads(repo.read(f".pathrule/packs/{name}.json"))
