"""What a teammate with an old pathrule, or none, is told."""

import json
import tomllib
from importlib.metadata import Distribution

import pytest

from pathrule import __version__
from pathrule.records.config import read_config
from pathrule.setup import origin
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.repo import PROTECT, Repo

CONFIG = ".pathrule/config.toml"


def test_an_old_version_says_so_at_each_start_and_goes_on_enforcing(repo):
    repo.write({CONFIG: 'requires = "99.0"\n'})
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    said = f"requires pathrule 99.0 or later, and this is {__version__}"
    for claude in (Claude(repo), Claude(repo)):
        assert said in claude.start().notice
        heard = claude.write("gen/a")
        assert (heard.decision, heard.notice) == ("deny", "")
    assert said in pathrule(repo.root, "check").err
    findings = pathrule(repo.root, "doctor", "--json", code=1).json["findings"]
    assert [each["kind"] for each in findings if said in each["message"]] == ["old-version"]


@pytest.mark.parametrize(
    ("value", "said"),
    [
        *((value, "") for value in ('"0.9"', '"0.9.0"', '"0.2"', '">= 0.9"', '"v0"')),
        *((value, "or later") for value in ('"0.10"', '"0.9.1"', '">=1"')),
        *((value, "cannot be") for value in ("0.10", '"latest"', '"<1"', '""', '["0.2"]', "true")),
    ],
)
def test_versions_are_compared_as_numbers(repo, monkeypatch, value, said):
    monkeypatch.setattr("pathrule.records.config.__version__", "0.9.0")
    repo.write({CONFIG: f"requires = {value}\n"})
    assert [said in each.message for each in read_config(str(repo.root))[1]] == [True] * bool(said)


@pytest.mark.parametrize(
    ("remote", "source"),
    [
        ("https://git.test/acme/pathrule.git", "git+https://git.test/acme/pathrule.git"),
        ("https://ada:se@cret@git.test:8443/acme/pathrule", "git+https://git.test:8443/acme/pathrule"),
        ("git@git.test:acme/pathrule.git", "git+ssh://git@git.test/acme/pathrule.git"),
        ("git@git.test:42/pathrule.git", "git+ssh://git@git.test/42/pathrule.git"),
        ("ssh://ada@git.test:22/pathrule", "git+ssh://git.test:22/pathrule"),
        *((each, "") for each in ("/srv/pathrule", "../pathrule", "file:///a", "https://a.test/b?token=c")),
    ],
)
def test_a_source_is_shared_without_a_login(remote, source):
    assert origin.shareable(remote) == source


@pytest.mark.parametrize("kind", ["vcs_info", "dir_info"])
def test_init_notes_where_pathrule_came_from_but_leaves_a_teammates_clone_clean(
    repo, tmp_path, monkeypatch, kind
):
    url, clone = "https://git.test/pathrule", Repo.make(tmp_path / "a clone")
    clone.git("remote", "add", "origin", url)
    clone.write(
        {"direct_url.json": json.dumps({"url": clone.root.as_uri() if "dir" in kind else url, kind: {}})}
    )
    monkeypatch.setattr(origin, "distribution", lambda name: Distribution.at(clone.root))
    pathrule(repo.root, "init", "--client", "claude")
    assert tomllib.loads(repo.read(CONFIG))["install_from"] == f"git+{url}"
    assert read_config(str(repo.root))[1] == []

    repo.write({CONFIG: repo.read(CONFIG).replace("install_from", "# install_from")})
    repo.commit()
    repo.git("clean", "-qfx")
    pathrule(repo.root, "init")
    assert repo.git("status", "--porcelain") == ""
