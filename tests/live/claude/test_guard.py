import os
import re
import shutil

import pytest

from tests.live.claude.model import call
from tests.support.cli import pathrule
from tests.web.site import served, words


@pytest.mark.parametrize("folder", ["", "billing"])
def test_a_denied_write_never_lands(claude, repo, folder):
    target = repo.root / "gen/api.ts"
    model = claude.session(
        claude.read("gen/api.ts"),
        claude.write("gen/api.ts"),
        call("Edit", file_path=str(target), old_string="one", new_string="two"),
        call("Bash", command=f"echo two > '{target}'"),
        claude.write("billing/new.py"),
        folder=folder,
    )
    assert model.first_seen("breaks rule gen") == 2
    assert model.counts("breaks rule gen")[2:] == [1, 2, 3, 3]
    assert (repo.read("gen/api.ts"), repo.read("billing/new.py")) == ("one\n", "new\n")


def test_a_scripts_write_is_reported_to_the_model_even_if_it_fails_and_can_be_undone(claude, repo):
    repo.write({"patch.sh": "echo more >> gen/api.ts; exit 1"})
    repo.commit()
    model = claude.session(call("Bash", command="sh patch.sh"), call("Bash", command="git restore gen"))
    assert model.counts("Modifying gen/api.ts breaks rule gen") == [0, 1, 1]
    assert repo.read("gen/api.ts") == "one\n"


def test_a_subagent_is_denied_too(claude, repo):
    model = claude.session(claude.delegate("ZQHELPER"), subagents={"ZQHELPER": [claude.write("gen/new.ts")]})
    assert model.first_seen("breaks rule gen", "ZQHELPER") == 1
    assert not (repo.root / "gen/new.ts").exists()
    (replayed,) = pathrule(repo.root, "replay", "gen", "--sessions", "--json").json["rules"]
    assert [(hit["file"], hit["ran"]) for hit in replayed["hits"]] == [("gen/new.ts", False)]


def test_an_ask_that_nobody_answers_stops_the_call_and_tells_the_model_why(claude, repo):
    checks = [{"forbid_command": "touch deployed"}]
    repo.record("rule", "deploys", "A person deploys.", paths=["."], enforcement="ask", checks=checks)
    model = claude.session(call("Bash", command="touch deployed"))
    assert model.first_seen("breaks rule deploys") == 1
    assert not (repo.root / "deployed").exists()


def test_parallel_writes_are_held_together_land_when_repeated_and_show_in_activity(claude, repo):
    batches = claude.watch("PostToolBatch")
    first = [claude.write(f"db/{name}.sql") for name in "abc"]
    model = claude.session(first, [claude.write("db/a.sql", "better\n"), claude.write("db/d.sql")])
    assert model.first_seen("ZQHOLD") == 1
    assert sorted(file.name for file in (repo.root / "db").iterdir()) == ["a.sql", "d.sql"]
    assert repo.read("db/a.sql") == "better\n"
    # The hold relies on this: the client ends a batch even if every call in it was denied.
    assert [len(batch["tool_calls"]) for batch in batches()] == [3, 2]

    session = batches()[0]["session_id"]
    with served(repo.root) as site, site.client() as page:
        assert f"{session[:13]} claude" in words(page.get("activity"))
        timeline = words(page.get("session", params={"id": session, "client": "claude"}))
    assert re.search("Pushed at the start .* english .* Held before Write reversible", timeline)


def test_a_subagent_has_a_hold_of_its_own(claude, repo):
    batches = claude.watch("PostToolBatch")
    helper = [[claude.write("db/a.sql"), claude.write("db/b.sql")], claude.write("db/c.sql")]
    model = claude.session(
        claude.write("db/parent.sql"), claude.delegate("ZQHELPER"), subagents={"ZQHELPER": helper}
    )
    assert model.first_seen("ZQHOLD", "ZQHELPER") == 1
    assert [file.name for file in (repo.root / "db").iterdir()] == ["c.sql"]
    assert ["agent_id" in batch for batch in batches()] == [False, True, True, False]


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_the_powershell_tool_is_guarded_before_and_after(claude, repo):
    repo.record("rule", "deploys", enforcement="strict", checks=[{"forbid_command": "touch deployed"}])
    repo.write({"patch.sh": "echo more >> gen/api.ts"})
    repo.commit()
    claude.env["PATH"] += os.pathsep + os.path.dirname(shutil.which("pwsh"))
    claude.env["CLAUDE_CODE_USE_POWERSHELL_TOOL"] = "1"
    steps = (call("PowerShell", command=command) for command in ("touch deployed", "sh patch.sh"))
    model = claude.session(*steps, flags=["--allowedTools", "PowerShell"])
    assert [model.first_seen(f"breaks rule {rule}") for rule in ("deploys", "gen")] == [1, 2]
    assert not (repo.root / "deployed").exists()


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_the_hooks_work_where_the_client_runs_them_in_powershell(claude, repo):
    claude.env["PATH"] += os.pathsep + os.path.dirname(shutil.which("pwsh"))
    for name in (".claude/settings.json", ".claude/settings.local.json"):
        repo.write(
            {name: repo.read(name).replace('"type": "command"', '"type": "command", "shell": "powershell"')}
        )
    model = claude.session(claude.write("gen/new.ts"))
    assert [model.counts(text)[-1] for text in ("ZQROOT", "breaks rule gen")] == [1, 1]
    assert not (repo.root / "gen/new.ts").exists()
