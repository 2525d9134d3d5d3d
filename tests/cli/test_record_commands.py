import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from pathrule.records.reader import MAX_RECORD_BYTES
from tests.support.cli import pathrule
from tests.support.records import CONFIG

OPEN_THE_COPY = "import sys; from pathlib import Path; p = Path(sys.argv[1])"


@pytest.fixture
def run(repo, monkeypatch):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("EDITOR", raising=False)
    repo.write(CONFIG)
    return lambda line, **options: pathrule(repo.root, *shlex.split(line), **options)


@pytest.fixture
def editor(monkeypatch):
    def replacing(old, new):
        script = f"{OPEN_THE_COPY}; p.write_text(p.read_text().replace{old, new})"
        monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))

    return replacing


def test_one_command_adds_a_strict_rule(run, repo):
    guard = "--strict --protect create,modify --unless-command 'make gen'"
    run(f"add rule 'No edits' --path gen {guard} --body Why.")
    header, body = repo.read(".pathrule/rules/no-edits.md").split("generated: ")
    assert header == (
        "---\ntype: rule\ntitle: No edits\npaths: [gen]\nenforcement: strict\n"
        "checks:\n  - protect: [create, modify]\n    unless_command: make gen\n"
    )
    assert body.endswith("---\nWhy.\n")


def test_a_record_from_adding_to_restoring(run, repo):
    run("add memory Cents --path pay --tag a,b --body-file -", stdin="Whole\r\ncents.\r\n")
    run("edit cents --replace Whole Integer --append More. --tag c --link depends_on=tax --verify")
    shown = run("show cents --json").json
    assert (shown["body"], shown["tags"]) == ("Integer\ncents.\n\nMore.", ["a", "b", "c"])
    assert shown["verified"][0]["by"] == "human:Test"
    assert "depends_on tax: missing" in run("show cents").out
    assert run("edit cents --clear tags,links --tag z --json").json["tags"] == ["z"]
    run("move cents api web --to personal")
    assert run("list").out.split("\n")[1].split("  ") == ["cents", "memory (personal)", "api, web", "Cents"]
    assert [node["path"] for node in run("tree --json").json["nodes"]] == [".", "api", "web"]
    assert run("tree").out.split("\n")[2].split() == ["api", "-", "1", "-", "1"]
    run("remove cents")
    assert "No records" in run("list").out and "cents" in run("restore").out
    run("restore cents")
    assert run("list --json").json["total"] == 1


def test_a_skill_gets_supporting_files(run, repo):
    repo.write({"run.sh": "echo"})
    run("add skill Release --attach run.sh --attach scripts/b.sh=run.sh")
    run("edit release --detach run.sh")
    assert run("show release --json").json["files"] == [{"path": "scripts/b.sh", "size": 4}]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("add rule R --strict --ask", "only one"),
        ("add rule R --committed-only", "only with --protect"),
        ("add rule R --protect fly", "fly"),
        ("add memory M --path a --no-path", "either"),
        ("add memory M --body-file none.md", "none.md"),
        ("edit m", "set EDITOR"),
        ("edit m --clear title", "cannot empty"),
        ("add memory M --strict", "a memory is never enforced"),
        ("add memory M --breaks ls", "a memory has none"),
        ("add skill S --attach a=.git/HEAD --attach a=.git/config", "two files would be called a"),
        ("add memory M --path a.ts b.ts", "'b.ts' is one argument too many. Put quotes"),
        ("add memory M --path", "See `pathrule add --help`"),
        ("move m", "--to"),
        ("restore m", "was removed"),
    ],
)
def test_a_mistake_exits_2_and_names_the_cause(run, line, cause):
    assert cause in run(line, code=2).err


def test_a_text_past_the_limit_is_not_blamed_on_its_encoding(run):
    assert "split the text" in run("add memory M --body-file -", stdin="é" * MAX_RECORD_BYTES, code=2).err


def test_a_record_that_is_sought_in_the_wrong_layer_is_pointed_out(run, repo):
    repo.record("memory", "m")
    assert "it is a team one" in run("edit m --layer personal --title T", code=2).err


def test_a_folder_may_be_named_like_a_layer(run, repo):
    repo.record("memory", "m")
    repo.write({"team/a.py": ""})
    moved = run("move m team ./global --json")
    assert (moved.json["paths"], moved.err) == (["team", "global"], "")


def test_removed_records_are_listed_by_layer(run):
    for line in ("add memory Ours", "add memory Mine --layer personal", "remove ours", "remove mine"):
        run(line)
    assert [each["id"] for each in run("restore --layer personal --json").json["records"]] == ["mine"]


def test_without_a_store_the_user_is_sent_to_init(repo):
    assert "pathrule init" in pathrule(repo.root, "list", code=2).err


def test_a_records_text_cannot_drive_the_terminal(run, repo):
    repo.record("memory", "m", "\x1b[2J", title="\x1b]0;x\x07")
    assert "\x1b" not in run("list").out + run("show m").out + run("show m --json").out


def test_a_faulty_edit_by_hand_is_kept_and_taken_up_again(run, repo, editor):
    file = repo.record("rule", "r", "Old.", paths=["api"])
    before = file.read_bytes()
    editor('["api"]', "[../api] # my work")
    assert "r.md:4" in run("edit r", code=2).err
    assert file.read_bytes() == before
    editor("../api", "web")
    run("edit r")
    assert "paths: [web] # my work" in repo.read(".pathrule/rules/r.md")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_an_edit_by_hand_keeps_both_texts_if_the_record_changed_meanwhile(run, repo, monkeypatch):
    file = repo.record("memory", "m", "Old.")
    both = f"p.write_text(p.read_text() + 'Mine.'); Path({str(file)!r}).write_text('Theirs.')"
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", f"{OPEN_THE_COPY}; {both}"]))
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", buffering=0) as keys, open(terminal, "rb") as stdin:
        keys.write(b"n\n")
        command = [sys.executable, "-m", "pathrule", "edit", "m"]
        done = subprocess.run(command, cwd=repo.root, stdin=stdin, capture_output=True, encoding="utf-8")
    assert done.returncode == 2 and "has changed" in done.stderr and "again?" not in done.stderr
    kept = Path(re.search(r"kept in (.*\.md)", done.stderr)[1])
    assert file.read_text("utf-8").endswith("Theirs.") and kept.read_text("utf-8").endswith("Mine.")


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_an_interrupt_that_the_editor_survives_does_not_end_it(run, repo, monkeypatch):
    repo.record("memory", "m", "Old.")
    interrupt = "import os, signal, time; os.kill(os.getppid(), signal.SIGINT); time.sleep(0.5)"
    script = f"{OPEN_THE_COPY}; {interrupt}; p.write_text(p.read_text() + 'Mine.')"
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", script]))
    repo.run("pathrule", "edit", "m")
    assert repo.read(".pathrule/memories/m.md").endswith("Mine.")


def test_a_record_that_does_not_load_can_be_repaired(run, repo, editor):
    repo.write({".pathrule/rules/r.md": "---\npaths: [a\n---\n"})
    assert "r.md:2" in run("edit r --priority high", code=2).err
    editor("[a", "[a]")
    assert run("edit r --json").json["paths"] == ["a"]


def test_a_day_with_the_record_commands(run):
    run('add memory "Amounts are whole cents" --path services/billing --body "Never use floats."')
    run('add rule "Never edit generated code" --path gen --strict --protect create,modify,delete')
    run('add skill "Cut a release" --body "Run release.sh." --layer personal')
    run("list --type rule --path gen")
    run("tree")
    run("show amounts-are-whole-cents")
    run('edit amounts-are-whole-cents --append "Round half up." --tag money')
    run("move amounts-are-whole-cents services/billing services/tax")
    run("move cut-a-release --to team")
    run("remove cut-a-release")
    run("restore cut-a-release")
    assert run("list --layer team --json").json["total"] == 3
