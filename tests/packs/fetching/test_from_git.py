import os

import pytest

from pathrule.packs.fetching import from_git
from tests.support.packs import manifest, pack, refusal
from tests.support.repo import Repo
from tests.support.stores import saved


@pytest.fixture
def upstream(tmp_path):
    """Two commits; the first is tagged v1."""
    upstream = Repo.make(tmp_path.resolve() / "house")
    upstream.write({"rules/a.md": "One.", "more/rules/b.md": "Bee."})
    upstream.first = upstream.commit()
    upstream.git("tag", "-a", "-m", "v1", "v1")
    upstream.write({"rules/a.md": "Two."})
    upstream.second = upstream.commit()
    upstream.write({"rules/a.md": "Not committed."})
    return upstream


def pinned(repo):
    return manifest(repo, "house")["source"]["commit"], saved(repo)["a"].record.body


@pytest.mark.parametrize("over_https", [False, True])
@pytest.mark.parametrize("ref", ["tag", "commit", "first digits"])
def test_a_pack_stays_at_its_ref_until_given_another(repo, upstream, server, ref, over_https):
    upstream.git("clone", "-q", "--bare", ".", server.folder / "house.git")
    upstream.git("-C", server.folder / "house.git", "update-server-info")
    url = f"{server.url}/house.git" if over_https else upstream.root.as_uri()
    refs = {"tag": "v1", "commit": upstream.first, "first digits": upstream.first[:8]}
    pack(repo, "add", url, "--ref", refs[ref])
    assert pack(repo, "update", "house") == {"a": "unchanged"} and pinned(repo) == (upstream.first, "One.")
    assert pack(repo, "update", "house", "--ref", "main") == {"a": "updated"}
    assert pinned(repo) == (upstream.second, "Two.")


def test_without_a_ref_an_update_follows_the_default_branch(repo, upstream, monkeypatch):
    pack(repo, "add", upstream.root.as_uri())
    assert pinned(repo) == (upstream.second, "Two.")
    third = upstream.commit()
    # As within a git hook.
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(repo.root / ".git/objects"))
    pack(repo, "update", "house")
    assert pinned(repo) == (third, "Not committed.") and not list(repo.root.glob(".git/objects/*/*"))


def test_a_pack_may_be_a_folder_or_the_records_of_a_repository(repo, upstream):
    assert pack(repo, "add", upstream.root.as_uri(), "--folder", "more/") == {"b": "created"}
    upstream.git("rm", "-rqf", "rules")
    upstream.record("memory", "own")
    upstream.commit()
    assert pack(repo, "add", upstream.root.as_uri()) == {"own": "created"}


def test_a_committed_link_or_a_missing_ref_is_refused(repo, upstream):
    (upstream.root / "rules/link.md").symlink_to("a.md")
    upstream.commit()
    assert "is a link" in refusal(repo, "add", upstream.root.as_uri())
    assert "git cannot fetch v9" in refusal(repo, "add", upstream.root.as_uri(), "--ref", "v9")


def test_a_fetch_has_a_limit(repo, upstream, monkeypatch):
    monkeypatch.setattr(from_git, "MAX_FETCHED_BYTES", 2**20)
    upstream.write({"big": os.urandom(2**20)})
    upstream.commit()
    assert "larger than the limit of 1 MiB" in refusal(repo, "add", upstream.root.as_uri())
