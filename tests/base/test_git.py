import pytest

from pathrule.base.git import GitRefused, git


@pytest.mark.parametrize("options", ["", "--literal-pathspecs", "-c a.b=c", "-c a.b=c -c d.e=f"])
def test_a_failure_names_the_command_whatever_comes_before_it(repo, options):
    with pytest.raises(GitRefused, match=r"^git cat-file failed in "):
        git(str(repo.root), *options.split(), "cat-file", "-p", "no-such-object")
