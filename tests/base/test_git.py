import os

import pytest

from pathrule.base.git import GitRefused, branch, git


@pytest.mark.parametrize("options", ["", "--literal-pathspecs", "-c a.b=c", "-c a.b=c -c d.e=f"])
def test_a_failure_names_the_command_whatever_comes_before_it(repo, options):
    with pytest.raises(GitRefused, match=r"^git cat-file failed in "):
        git(str(repo.root), *options.split(), "cat-file", "-p", "no-such-object")


@pytest.mark.parametrize("options", [[], ["--ref-format=reftable"]])
def test_the_branch_is_known_however_refs_are_kept(repo, options):
    root = str(repo.root / "clone")
    repo.env["PATH"] = os.environ["PATH"]
    if repo.call("git", "init", "-qb", "fix/a", root, *options).returncode:
        pytest.skip("reftable needs git 2.45")
    assert branch(root) == "fix/a"
    repo.git("-C", root, "commit", "-q", "--allow-empty", "-m", "one")
    repo.git("-C", root, "checkout", "-q", "--detach")
    assert branch(root) == ""
