import os

import pytest

from pathrule.activity.log import log_files
from pathrule.base.errors import UserError
from pathrule.review import review
from tests.support.cli import pathrule
from tests.support.records import AGENT, add, workspace_of
from tests.support.repo import PROTECT, Repo
from tests.support.review import act, findings, only


@pytest.fixture
def repo(repo):
    workspace_of(repo)
    repo.record("memory", "note", "See [[gone]].", title="A \x1b[2J note")
    return repo


def test_the_command_fails_until_the_finding_is_settled(repo):
    before = repo.commit()
    text = pathrule(repo.root, "review", code=1).out
    (finding,) = pathrule(repo.root, "review", "--json", code=1).json["findings"]
    assert all(finding[key] in text for key in ("id", "evidence", "fix")) and "\x1b" not in text
    assert not repo.git("status", "--porcelain") and repo.git("rev-parse", "HEAD").strip() == before
    assert pathrule(repo.root / ".pathrule", "review", "--apply", finding["id"]).out == "Updated note.\n"
    assert pathrule(repo.root, "review").out == "Findings: none.\n"
    assert "no finding" in pathrule(repo.root, "review", "--apply", finding["id"], code=2).err


def test_a_dismissal_holds_in_other_clones_and_merges_cleanly(repo, tmp_path, monkeypatch):
    repo.commit()
    repo.git("clone", "-q", "-c", "core.autocrlf=true", ".", str(tmp_path / "theirs"))
    theirs = Repo(tmp_path / "theirs")
    for clone in (repo, theirs):
        act(clone, "dismiss")
        clone.commit(clone.root.name)
    theirs.git("pull", "-q", "--no-rebase", "--no-edit")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "their data"))
    assert pathrule(theirs.root, "review", "--json").json["dismissed"] == 1


def test_a_dismissal_lasts_until_the_evidence_changes(repo):
    dismissed = act(repo, "dismiss").finding.id
    repo.record("memory", "note", "Do see [[gone]].")
    assert not findings(repo) and [each.id for each in findings(repo, dismissed=True)] == [dismissed]
    pathrule(repo.root, "review", "--reopen", dismissed)
    act(repo, "verify")
    assert not findings(repo) and "human:ada" in repo.read(".pathrule/memories/note.md")
    repo.record("memory", "note", "Do see [[lost]].")
    assert only(repo).id != dismissed


def test_a_personal_finding_stays_personal(repo):
    add(workspace_of(repo), "Mine", stale_after="2020-01-01", layer="personal")
    assert review(workspace_of(repo, layers=("team",), is_remote=True)).counts == {"broken-link": 1}
    act(repo, "dismiss", "expired")
    assert not findings(repo, "expired") and not (repo.root / ".pathrule/dismissed").exists()


@pytest.mark.parametrize("action", ["dismiss", "verify"])
def test_an_agent_cannot_hide_a_finding(repo, action):
    with pytest.raises(UserError, match="only a person"):
        act(repo, action, actor=AGENT)
    assert only(repo)


@pytest.mark.parametrize(
    "variable", ["CLAUDECODE", "CODEX_THREAD_ID", "COPILOT_CLI", "CURSOR_AGENT", "GEMINI_CLI", "OPENCODE"]
)
def test_an_agents_shell_cannot_lift_a_rule_by_a_fix(repo, monkeypatch, variable):
    repo.record("rule", "guard", stale_after="2020-01-01", **PROTECT)
    monkeypatch.setenv(variable, "1")
    assert "only a person" in pathrule(repo.root, "review", "--apply", only(repo, "expired").id, code=2).err


def test_a_dismissal_is_never_written_through_a_link(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.root / ".pathrule/dismissed").symlink_to(tmp_path / "outside")
    with pytest.raises(UserError, match="a link"):
        act(repo, "dismiss")
    assert not list((tmp_path / "outside").iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--kind", "old"], "scope-gone"),
        (["--keep", "note"], "goes with --apply"),
        (["--apply", "a", "--dismiss", "b"], "only one"),
        (["--dismiss", "../../x"], "no finding"),
    ],
)
def test_bad_requests_name_their_cause(repo, arguments, cause):
    assert cause in pathrule(repo.root, "review", *arguments, code=2).err


def test_a_log_that_cannot_be_read_costs_only_its_own_findings(repo):
    os.makedirs(log_files(workspace_of(repo).cache().workspace_key)[1])
    result = review(workspace_of(repo))
    assert (
        result.counts == {"broken-link": 1} and len(result.notices) == 1 and "log.jsonl" in result.notices[0]
    )
