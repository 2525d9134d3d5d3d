"""The hooks of .pre-commit-hooks.yaml, run by the real pre-commit from real commits."""

from pathlib import Path

import pytest
import yaml

from tests.support.repo import PROTECT

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


@pytest.fixture
def install(repo):
    """The hooks use the pathrule under test, where a user's would be installed from the repository."""

    def install(hook_id, hook_type):
        (hook,) = (each for each in yaml.safe_load(MANIFEST.read_bytes()) if each["id"] == hook_id)
        config = {"repos": [{"repo": "local", "hooks": [{**hook, "language": "system"}]}]}
        repo.write({".pre-commit-config.yaml": yaml.safe_dump(config), "gen/a.ts": "one\n"})
        repo.record("rule", "gen", paths=["gen"], **PROTECT)
        repo.commit()
        repo.run("pre-commit", "install", "--hook-type", hook_type)
        repo.git("rm", "-q", "gen/a.ts")

    return install


def test_the_manifest_is_valid(repo):
    assert repo.call("pre-commit", "validate-manifest", str(MANIFEST)).returncode == 0


def test_a_commit_that_breaks_a_rule_is_stopped(repo, install):
    install("pathrule", "pre-commit")
    done = repo.call("git", "commit", "-m", "Remove")
    assert done.returncode == 1 and "deleting gen/a.ts breaks rule gen" in done.stderr


def test_at_the_message_stage_a_trailer_waives(repo, install):
    install("pathrule-commit-msg", "commit-msg")
    assert repo.call("git", "commit", "-m", "Remove").returncode == 1
    assert repo.call("git", "commit", "-m", "Remove\n\nPathrule-Waive: gen obsolete").returncode == 0
