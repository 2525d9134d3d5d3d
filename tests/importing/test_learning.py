import pytest

from pathrule.importing.learning import learn
from tests.support.cli import pathrule
from tests.support.records import workspace_of
from tests.support.review import findings

CAUSE = "Cards were charged twice because the gateway retries on a timeout."


@pytest.fixture
def repo(repo):
    workspace_of(repo)
    repo.write({"pay/charge.py": "import gateway\n"})
    repo.commit("Start")
    return repo


def change(repo, message, *files):
    for name in files or ["pay/charge.py"]:
        path = repo.root / name
        earlier = path.read_text("utf-8") if path.exists() else ""
        repo.write({name: f"{earlier}statement({len(earlier)})\n"})
    return repo.commit(message)


def revert(repo, reason=""):
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("commit", "-q", "--amend", "-m", repo.git("log", "-1", "--format=%B") + reason)


def drafts(repo, **options):
    return learn(workspace_of(repo), **options).drafts


def test_an_explained_fix_becomes_a_draft_that_cites_it(repo, claude):
    message = f"fix(pay): send an idempotency key (#12)\n\n{CAUSE}\n\nSigned-off-by: A <a@example.invalid>"
    commit = change(repo, message, "pay/charge.py", "tests/test_charge.py", "CHANGELOG.md")
    assert "Would save 1" in pathrule(repo.root, "learn", "--dry-run").out and not findings(repo)
    (draft,) = pathrule(repo.root, "learn", "--json").json["drafts"]
    assert (draft["title"], draft["paths"]) == ("Past fix: send an idempotency key", ["pay/charge.py"])
    assert draft["body"].startswith(f"{CAUSE}\n\nFrom commit {commit[:10]}")
    assert f"git:{commit}" in repo.read(f".pathrule/memories/{draft['id']}.md")
    assert [finding.kind for finding in findings(repo)] == ["draft"]
    assert CAUSE not in claude.read("pay/charge.py").text


def test_a_revert_teaches_and_what_it_took_back_does_not(repo):
    change(repo, f"Fix the charge\n\n{CAUSE}")
    revert(repo, "It locked the ledger for minutes.")
    (draft,) = drafts(repo)
    assert draft.title == "Tried and reverted: Fix the charge"
    assert draft.body.startswith("It locked the ledger for minutes.")


def test_a_reverted_new_file_is_remembered_at_its_folder(repo):
    change(repo, "Cache the rates", "pay/cache.py")
    revert(repo)
    (draft,) = drafts(repo)
    assert draft.paths == ["pay"] and "No reason" in draft.body


def test_a_revert_that_was_undone_teaches_nothing(repo):
    change(repo, "Cache the rates")
    revert(repo)
    change(repo, "Cache the rates after all")
    assert not drafts(repo)
    revert(repo)
    revert(repo)
    assert not drafts(repo)


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("Fix the charge", []),
        ("Fix the charge\n\nFixes #12\nCo-authored-by: because <b@example.invalid>", []),
        (f"Add refunds\n\n{CAUSE}", []),
        (f"Fix a typo\n\n{CAUSE}", []),
        (f"Fix the charge\n\n<!-- {CAUSE} -->", []),
        (f"Fix the charge (#3)\n\n* Fix the charge\n\n* Mend a link\n\n{CAUSE}", []),
        (f"Fix the charge\n\n{CAUSE}", ["docs/pay.md", "uv.lock"]),
        (f"Fix the charge\n\n{CAUSE}", [f"pay/{number}.py" for number in range(9)]),
    ],
)
def test_other_commits_teach_nothing(repo, message, files):
    change(repo, message, *files)
    assert not drafts(repo)


def test_a_fix_to_a_file_that_is_gone_teaches_nothing(repo):
    change(repo, f"Fix the charge\n\n{CAUSE}")
    repo.git("rm", "-q", "pay/charge.py")
    assert not drafts(repo)


def test_running_again_adds_nothing_whatever_became_of_the_drafts(repo, monkeypatch, tmp_path):
    for number in range(5):
        change(repo, f"Fix charge {number}\n\n{CAUSE}")
    first, second, _ = drafts(repo, limit=3)
    assert not drafts(repo, limit=3)
    pathrule(repo.root, "remove", first.id)
    assert not drafts(repo, limit=3)
    pathrule(repo.root, "restore", first.id)
    repo.commit("Keep the drafts")
    repo.git("rm", "-q", f".pathrule/memories/{second.id}.md")
    repo.commit("Reject one")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "a teammate"))
    assert not drafts(repo, limit=3)
    assert len(drafts(repo, limit=4)) == 1


def test_a_message_stays_text_and_its_credential_stays_out(repo):
    change(repo, f"Fix the login\n\nIt failed because the key was {'ghp_' + 'a1B2c3D4' * 5}.")
    change(repo, "Fix: \x1b[2J paths: [.] # it\n\nstatus: stable\n---\nIt broke because [pathrule] said so.")
    outcome = pathrule(repo.root, "learn")
    (finding,) = findings(repo)
    assert (finding.records[0].status, finding.records[0].paths) == ("draft", ["pay/charge.py"])
    assert "GitHub token" in outcome.err and "ghp_" not in outcome.out + outcome.err
    assert "\x1b" not in outcome.out


def test_without_history_there_is_a_clear_error(tmp_path):
    (tmp_path / "plain/.pathrule").mkdir(parents=True)
    assert "no git history" in pathrule(tmp_path / "plain", "learn", code=2).err


@pytest.mark.parametrize("file", ["~/a.py", "!a.py", "{a,b}/c.py"])
def test_a_file_whose_name_reads_like_a_pattern_gets_its_draft(repo, file):
    change(repo, f"Fix the charge\n\n{CAUSE}", file)
    (draft,) = drafts(repo)
    cache = workspace_of(repo).cache()
    assert cache.by_id(draft.id)[0].covers(cache.parts(file))
