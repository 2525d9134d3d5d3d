"""Sources are only vetted here, and never reached."""

import pytest

from pathrule.base.errors import UserError
from pathrule.packs.fetching.source import PackSource, typed_source


@pytest.mark.parametrize(
    ("typed", "kind", "name"),
    [
        ("secrets", "builtin", "secrets"),
        ("./secrets/", "folder", "secrets"),
        ("https://example.invalid/a/house.git", "git", "house"),
        ("git+ssh://git@example.invalid:22/a/house", "git", "house"),
        ("git@example.invalid:house.git", "git", "house"),
        ("https://example.invalid/house.tar.gz?v=1", "archive", "house"),
    ],
)
def test_a_source_is_told_by_its_form(tmp_path, typed, kind, name):
    (tmp_path / "secrets").mkdir()
    source = typed_source(typed, str(tmp_path), str(tmp_path))
    assert (source.kind, source.likely_name) == (kind, name)


@pytest.mark.parametrize(
    "fields",
    [
        {"location": "ext::sh -c true"},
        {"location": "fd::3"},
        {"location": "ssh://-oProxyCommand=true/a"},
        {"location": "-oProxyCommand=true@example.invalid:a"},
        {"location": "git@example.invalid:--upload-pack=true"},
        {"location": "git://example.invalid/a"},
        {"location": "http://example.invalid/a"},
        {"location": "https://token@example.invalid/a"},
        {"location": "https://example.invalid/a\nb"},
        {"ref": "--upload-pack=true"},
        {"ref": "main:refs/heads/a"},
        {"ref": "refs/*"},
        {"folder": "a/../.."},
        {"folder": "/a"},
        {"kind": "archive", "location": "file:///a.zip"},
        {"kind": "archive", "sha256": "abc"},
    ],
)
def test_options_and_other_transports_are_refused(fields):
    sound = PackSource(kind="git", location="https://example.invalid/a").vetted()
    with pytest.raises(UserError):
        sound.model_copy(update=fields).vetted()


def test_a_path_reaches_git_in_full_and_so_never_as_an_option(tmp_path):
    source = PackSource(kind="git", location="--upload-pack=true").vetted()
    assert source.path(str(tmp_path)) == str(tmp_path / "--upload-pack=true")
