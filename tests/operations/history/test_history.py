import shutil

import pytest

from tests.support.cli import pathrule
from tests.support.records import add, workspace_of
from tests.support.repo import Repo

BODY = "Payments are retried three times, with a pause that doubles.\nThe queue keeps what still fails."


def commit(repo, author, day, message="Change the records"):
    stamp = f"2024-{day}T12:00:00"
    repo.env |= {"GIT_AUTHOR_NAME": author, "GIT_AUTHOR_DATE": stamp, "GIT_COMMITTER_DATE": stamp}
    return repo.commit(message)


def history(repo, record_id):
    return pathrule(repo.root, "show", record_id, "--history", "--json").json


def story(repo, record_id):
    return [
        (each["action"], each["author"], each["fields"]) for each in history(repo, record_id)["revisions"]
    ]


def believed(repo, when, *arguments):
    records = pathrule(repo.root, "context", "--at", when, "--json", *arguments).json["records"]
    return [(each["id"], each["body"], each["last_change"]["author"]) for each in records]


@pytest.fixture
def repo(repo):
    workspace_of(repo)
    repo.record("memory", "retries", BODY, paths=["pay"])
    commit(repo, "Ada", "01-10")
    repo.record("memory", "retries", BODY.replace("three", "five"), paths=["pay"])
    commit(repo, "Björn", "02-10", "Retry \x1b[31mmore")
    repo.git("mv", ".pathrule/memories/retries.md", ".pathrule/memories/retry policy.md")
    commit(repo, "Cy", "03-10")
    return repo


def test_history_follows_renames_and_names_each_author(repo):
    assert story(repo, "retry policy") == [
        ("renamed", "Cy", []),
        ("updated", "Björn", ["body"]),
        ("created", "Ada", []),
    ]
    text = pathrule(repo.root, "show", "retry policy", "--history").out
    assert "2024-02-10, Björn" in text and "+Payments are retried five" in text and "\x1b" not in text


def test_history_has_uncommitted_changes_and_the_successor(repo):
    add(workspace_of(repo), "No retries", supersedes=["retry policy"])
    assert story(repo, "retry policy")[0] == ("updated", None, ["status"])
    assert history(repo, "retry policy")["superseded_by"] == ["no-retries"]
    assert story(repo, "no-retries") == [("created", None, [])]


def test_history_follows_a_rename_that_is_only_staged(repo):
    repo.git("mv", ".pathrule/memories/retry policy.md", ".pathrule/memories/again.md")
    assert [author for _, author, _ in story(repo, "again")] == [None, "Cy", "Björn", "Ada"]


def test_a_like_record_does_not_lend_its_history(repo):
    repo.record("memory", "refunds", BODY.replace("Payments", "Refunds"), paths=["pay"])
    commit(repo, "Di", "04-10")
    assert story(repo, "refunds") == [("created", "Di", [])]


def test_a_removed_record_keeps_its_history(repo):
    pathrule(repo.root, "remove", "retry policy")
    assert story(repo, "retry policy")[0] == ("removed", None, [])
    commit(repo, "Di", "04-10")
    latest = history(repo, "retry policy")["revisions"][0]
    assert (latest["action"], latest["author"]) == ("removed", "Di") and "five" in latest["body"]
    assert "there is no record" in pathrule(repo.root, "show", "other", "--history", code=2).err


def test_history_says_what_git_cannot_tell(repo, tmp_path):
    add(workspace_of(repo), "Mine", layer="personal")
    assert "not in git" in history(repo, "mine")["notices"][0]
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    assert "--unshallow" in history(Repo(tmp_path / "shallow"), "retry policy")["notices"][0]
    assert "--unshallow" in pathrule(tmp_path / "shallow", "context", "--at", "2024-01-20", code=2).err
    shutil.rmtree(repo.root / ".git")
    assert "no git repository" in history(repo, "retry policy")["notices"][0]
    assert "no commits" in pathrule(repo.root, "context", "--at", "HEAD", code=2).err


@pytest.mark.parametrize("when", ["HEAD~2", "2024-01-10", "2024-02-09", "2024-02-10T11:00"])
def test_context_tells_what_was_believed_then(repo, when):
    add(workspace_of(repo), "Mine", layer="personal")
    assert believed(repo, when, "pay/charge.py") == [("retries", BODY, "Ada")]
    assert believed(repo, when, "--prompt", "why are payments retried?") == [("retries", BODY, "Ada")]
    assert believed(repo, when, "docs") == []


def test_a_date_means_the_branch_as_it_was_and_not_what_was_merged_later(repo):
    repo.git("switch", "-qc", "side")
    repo.record("memory", "side")
    commit(repo, "Di", "04-10")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-commit", "side")
    commit(repo, "Ed", "06-10")
    assert believed(repo, "2024-05-01") == []
    assert believed(repo, "2024-06-10") == [("side", "Text.", "Di")]
    assert "last changed in" in pathrule(repo.root, "context", "--at", "main").out


@pytest.mark.parametrize(
    ("when", "cause"),
    [("2023-01-01", "as early as"), *((bad, "neither") for bad in ("2024-13-01", "nope", "--all", ""))],
)
def test_a_moment_that_never_was_is_refused(repo, when, cause):
    assert cause in pathrule(repo.root, "context", f"--at={when}", code=2).err


@pytest.mark.parametrize("arguments", [["retried"], ["retry policy"], ["retried", "--status", "all"]])
def test_a_search_for_a_superseded_record_tells_what_replaced_it_and_when(repo, arguments):
    written = {"by": "human:di", "at": "2024-04-10T00:00:00Z"}
    repo.record("memory", "retry policy", BODY, status="deprecated")
    repo.record("memory", "ledger", "The ledger settles.", supersedes=["retry policy"], generated=written)
    notices = pathrule(repo.root, "search", *arguments, "--json").json["notices"]
    assert "retry policy was replaced by ledger on 2024-04-10." in notices
    assert not pathrule(repo.root, "search", "ledger settles", "--json").json["notices"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_diff_shows_the_text_however_the_file_was_saved(repo, encoding):
    file = ".pathrule/memories/retry policy.md"
    repo.write({file: repo.read(file).replace("five", "six").replace("\n", "\r\n").encode(encoding)})
    diff = history(repo, "retry policy")["revisions"][0]["diff"].split("\n")
    assert [line[:26] for line in diff if line[0] == "+"] == ["+Payments are retried six "]
