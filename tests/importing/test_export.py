import json
import os

import pytest
import yaml

from tests.support.cli import pathrule
from tests.support.repo import Repo
from tests.support.stores import bring_in, saved, set_up

FORMATS = ["jsonl", "okf", "memory-server"]
SKILL_FILES = {
    "run.sh": b"#!/bin/sh\r\necho \xc3\xa9\n",
    "assets/logo.png": bytes(range(256)),
    "notes.md": b"No header.",
    "notes.md.txt": b"Another.",
    "empty": b"",
}


@pytest.fixture
def full(repo):
    set_up(repo)
    repo.record(
        "rule",
        "generated",
        "Run `make`.\n\n---\nSee [[index]] and \x1b[31m\u2028é.",
        title="Generated: never [by] hand",
        description="Two\nlines",
        paths=["src/gen", "*.pb.{go,ts}", "/*.lock"],
        exclude=["src/gen/README.md"],
        priority="high",
        enforcement="strict",
        checks=[
            {"protect": ["modify"], "committed_only": True, "unless_command": ["make gen", "buf"]},
            {"forbid_text": "\\bTODO\\(\\d+\\)"},
        ],
        examples={"breaks": [{"path": "src/gen/a", "text": "TODO(1)\n"}], "keeps": [{"command": "make gen"}]},
        tags=["a, b", "no", "1.10"],
        links={"depends on": ["index", "gone"]},
        supersedes=["log"],
        stale_after="2030-01-31T12:00:00+02:00",
        generated={"by": "human:Ann", "at": "2026-01-01T00:00:00Z"},
        verified=[{"by": "process:ci"}],
        sources=[{"resource": "CLAUDE.md", "digest": "123456789012"}],
        owner={"team": "core", "size": 3, "ratio": 0.5, "on call": True, "zip": "007", "none": None},
    )
    repo.record("memory", "index", "index", paths=[], status="draft")
    repo.record("memory", "log", "", status="deprecated")
    repo.record("memory", "Über uns", "    Indented.\n\npathrule:{}", title="123")
    metadata = {"paths": "api, web", "status": "draft", "author": "Ann"}
    repo.record("skill", "release", "# Steps", description="Cut one.", metadata=metadata, license="MIT")
    repo.write({f".pathrule/skills/release/{name}": data for name, data in SKILL_FILES.items()})
    (repo.root / ".pathrule/skills/release/run.sh").chmod(0o755)
    return repo


@pytest.fixture
def empty(tmp_path):
    return set_up(Repo.make(tmp_path.resolve() / "empty"))


@pytest.mark.parametrize("form", FORMATS)
def test_export_then_import_gives_the_same_records(full, empty, tmp_path, form):
    pathrule(full.root, "export", "--format", form, "--output", tmp_path / "out")
    records, _ = bring_in(empty, tmp_path / "out")
    assert records == saved(full) and len(records) == 5
    assert (records["release"].files, records["release"].executable) == (SKILL_FILES, {"run.sh"})
    assert records["release"].extra == {"license": "MIT", "metadata": {"author": "Ann"}}
    assert records["generated"].extra["owner"]["size"] == 3
    assert pathrule(empty.root, "export").out == pathrule(full.root, "export").out


def test_another_repositorys_records_import_as_they_are(full, empty):
    assert bring_in(empty, full.root / ".pathrule") == (saved(full), [])


def test_every_line_has_every_key_and_no_path_of_this_machine(full):
    printed = pathrule(full.root, "export").out
    rows = [json.loads(line) for line in printed.splitlines()]
    assert [row["id"] for row in rows] == ["generated", "index", "log", "release", "Über uns"]
    assert len({tuple(row) for row in rows}) == 1 and rows[0]["status"] == "stable"
    assert printed.isascii() and "\x1b" not in printed and full.root.parent.name not in printed


@pytest.mark.parametrize("form", FORMATS)
def test_personal_records_leave_only_on_request_and_stay_personal(repo, empty, tmp_path, form):
    pathrule(set_up(repo).root, "add", "memory", "Mine", "--body", "Only mine.", "--layer", "personal")
    pathrule(repo.root, "export", "--format", form, "-o", tmp_path / "team")
    pathrule(repo.root, "export", "--format", form, "-o", tmp_path / "all", "--personal")
    team = [tmp_path / "team", *(tmp_path / "team").glob("**/*")]
    assert not [file for file in team if file.is_file() and b"mine" in file.read_bytes()]
    assert bring_in(empty, tmp_path / "all")[0]["mine"].record.layer == "personal"
    private = tmp_path / ("all/memories/mine.md" if form == "okf" else "all")
    assert os.name == "nt" or private.stat().st_mode & 0o077 == 0


def test_the_bundle_conforms_to_open_knowledge_format(full):
    pathrule(full.root, "export", "--format", "okf", "-o", "kb")
    pages = {path: path.read_text("utf-8") for path in (full.root / "kb").glob("**/*.md")}
    index = pages.pop(full.root / "kb/index.md")
    assert yaml.safe_load(index.split("---\n")[1]) == {"okf_version": "0.2"}
    assert len(pages) == 5
    for path, text in pages.items():
        assert path.name not in ("index.md", "log.md") and yaml.safe_load(text.split("---\n")[1])["type"]
    assert "* [Generated: never \\[by\\] hand](rules/generated.md) - Two lines\n" in index
    assert "* depends on: [index](/memories/index-2.md)\n" in pages[full.root / "kb/rules/generated.md"]


@pytest.mark.parametrize("form", FORMATS)
def test_an_output_is_overwritten_only_when_asked(full, empty, form):
    arguments = ("export", "--format", form, "-o", "out")
    pathrule(full.root, *arguments)
    pathrule(full.root, "remove", "release")
    assert "add --force" in pathrule(full.root, *arguments, code=2).err
    assert pathrule(full.root, *arguments, "--force", "--json").json["record_count"] == 4
    assert bring_in(empty, full.root / "out")[0] == saved(full)


def test_overwriting_a_bundle_spares_what_others_put_there(full):
    full.write({"kb/memories/theirs.md": "---\ntype: Note\n---\nTheirs."})
    pathrule(full.root, "export", "--format", "okf", "-o", "kb", "--force")
    assert full.read("kb/memories/theirs.md").endswith("Theirs.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--format", "okf"], "--output"),
        (["-o", ".pathrule/config.toml"], "does not belong"),
        (["-o", "kb"], "no regular file"),
        (["-o", "link/a.jsonl"], "out of the repository"),
        (["-o", "kb", "--format", "okf"], "a link takes rules/generated.md"),
    ],
)
def test_a_bad_output_is_refused_even_with_force(full, tmp_path, arguments, cause):
    for folder in (tmp_path / "outside", full.root / "kb"):
        folder.mkdir()
    for link in ("link", "kb/rules"):
        (full.root / link).symlink_to(tmp_path / "outside")
    assert cause in pathrule(full.root, "export", *arguments, "--force", code=2).err
    assert not os.listdir(tmp_path / "outside")


def test_a_record_that_does_not_load_is_reported(full):
    full.write({".pathrule/rules/broken.md": "---\ntitle: Never closed\n"})
    outcome = pathrule(full.root, "export")
    assert outcome.err.startswith("notice: .pathrule/rules/broken.md:1:") and outcome.out.count("\n") == 5
