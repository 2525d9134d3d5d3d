"""The steps of action.yml, run by bash in checkouts of depth 1, as actions/checkout makes them."""

import json
import re
import sysconfig
from pathlib import Path

import pytest
import yaml

from pathrule.base.errors import UserError
from pathrule.setup.github_action import base_of_run
from tests.support.cli import pathrule
from tests.support.packs import pack, page
from tests.support.records import CONFIG
from tests.support.repo import PROTECT, Repo

ACTION = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text("utf-8"))
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
NO_COMMIT = "0" * 40
TRUNK = "main$(touch${IFS}ran)`touch${IFS}ran`;'\""


class Hub:
    """The server's repository. Each commit breaks a rule by a file of its own name."""

    def __init__(self, repo, monkeypatch):
        self.repo, self.monkeypatch, self.runs = repo, monkeypatch, 0
        repo.git("checkout", "-qb", TRUNK)
        repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
        repo.write(CONFIG)
        repo.record("rule", "gen", paths=["gen"], **PROTECT)
        repo.record("rule", "subject", enforcement="strict", checks=[{"require_message": r"\Afeat: "}])
        self.first, self.old = self.commit("first"), self.commit("old")

    def commit(self, name):
        self.repo.write({f"gen/{name}": name})
        return self.repo.commit(f"feat: {name}")

    def checkout(self, **event):
        """Check out the server's HEAD, for a run with this event."""
        self.runs += 1
        runner = Repo.make(self.repo.root.with_name(f"run {self.runs}"))
        runner.git("remote", "add", "origin", self.repo.root.as_uri())
        runner.git("fetch", "-q", "--no-tags", "--depth=1", "origin", "HEAD")
        runner.git("checkout", "-q", "FETCH_HEAD")
        file = runner.root.with_name("event.json")
        file.write_text(json.dumps({"repository": {"default_branch": TRUNK}, **event}), "utf-8")
        self.monkeypatch.setenv("GITHUB_EVENT_PATH", str(file))
        return runner

    def found(self, base="", **event):
        """The commits that such a run judges."""
        root = self.checkout(**event).root
        report = pathrule(root, "check", "--json", "--base", base_of_run(str(root), base), code=None).json
        return " ".join(each["path"].removeprefix("gen/") for each in report["findings"])

    def pull_request(self):
        """Two commits from a fork, which no branch has, merged into a base that has moved on."""
        self.repo.git("checkout", "-q", "--detach")
        head = (self.commit("a"), self.commit("b"))[1]
        self.repo.git("checkout", "-q", TRUNK)
        self.commit("others")
        self.repo.git("checkout", "-q", "--detach")
        self.repo.git("merge", "-q", "--no-ff", "-m", f"Merge {head} into it", head)
        return {"base": {"ref": TRUNK}, "head": {"sha": head}}


@pytest.fixture
def hub(repo, monkeypatch):
    return Hub(repo, monkeypatch)


def run_step(runner, name, **inputs):
    values = {f"inputs.{key}": inputs.get(key, each["default"]) for key, each in ACTION["inputs"].items()}
    values["steps.install.outputs.folder"] = sysconfig.get_path("scripts")
    runner.env |= {key: values[text.strip("${} ")] for key, text in STEPS[name]["env"].items()}
    return runner.call("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"])


def test_no_expression_is_pasted_into_a_script():
    assert not any("${{" in step.get("run", "") for step in STEPS.values())


@pytest.mark.slow
def test_a_pull_request_gets_annotations_and_none_of_it_is_run(hub):
    hub.repo.write({"pathrule/__init__.py": "open('ran', 'w')", "json.py": "open('ran', 'w')"})
    runner = hub.checkout(pull_request=hub.pull_request())
    done = run_step(runner, "rules")
    assert done.returncode == 1, done.stderr
    assert re.findall(r"(?m)^::error file=([^,]*),line=1,", done.stdout) == ["gen/a", "gen/b"]
    assert done.stdout.endswith("2 errors.\n") and not runner.git("status", "--porcelain")
    failed = run_step(runner, "rules", base="origin/$(touch ran)")
    assert failed.returncode and "::error " in failed.stderr and not runner.git("status", "--porcelain")


@pytest.mark.slow
def test_a_pack_that_is_behind_fails_its_step(hub):
    source = Repo(hub.repo.root.with_name("house"))
    source.write({"rules/a.md": page("One.")})
    pack(hub.repo, "add", source.root)
    hub.repo.commit()
    source.write({"rules/a.md": page("Two.")})
    done = run_step(hub.checkout(), "packs")
    assert done.returncode == 1 and "house is behind" in done.stdout


def test_a_pull_request_is_judged_at_its_head_too_but_never_passed_unseen(hub):
    request = hub.pull_request()
    hub.repo.git("checkout", "-q", request["head"]["sha"])
    assert hub.found(pull_request=request, before=hub.first) == "a b"
    hub.repo.git("checkout", "-q", TRUNK)
    with pytest.raises(UserError, match="pull_request_target"):
        hub.found(pull_request=request)


@pytest.mark.slow
def test_a_push_to_the_default_branch(hub, capfd):
    push = {"ref": f"refs/heads/{TRUNK}"}
    replaced = (hub.commit("a"), hub.commit("b"))[1]
    assert hub.found(**push, before=hub.old) == "a b"
    assert hub.found(base=hub.first) == "a b old"
    hub.repo.git("reset", "-q", "--hard", hub.old)
    hub.commit("c"), hub.commit("d")
    assert hub.found(**push, before=replaced, forced=True) == "c d"
    assert "::warning" not in capfd.readouterr().err
    for unknown in (NO_COMMIT, "1" * 40):
        assert hub.found(**push, before=unknown) == "d"
        assert re.search("::warning .*only its last commit", capfd.readouterr().err)


def test_a_push_to_another_branch(hub):
    push = {"ref": "refs/heads/topic"}
    hub.repo.git("checkout", "-qb", "topic")
    assert hub.found(**push, before=NO_COMMIT) == ""
    earlier, latest = hub.commit("a"), hub.commit("b")
    assert hub.found(**push, before=NO_COMMIT) == "a b"
    assert hub.found(**push, before=earlier) == "b"
    hub.repo.git("checkout", "-q", TRUNK)
    hub.commit("others")
    hub.repo.git("rebase", "-q", TRUNK, "topic")
    assert hub.found(**push, before=latest, forced=True) == "a b"


def test_a_branch_that_merges_the_default_one_answers_only_for_its_own_work(hub):
    push = {"ref": "refs/heads/topic"}
    hub.repo.git("checkout", "-qb", "topic")
    earlier = hub.commit("a")
    hub.repo.git("checkout", "-q", TRUNK)
    hub.commit("others")
    hub.repo.git("checkout", "-q", "topic")
    hub.repo.git("merge", "-q", "--no-edit", TRUNK)
    merged = hub.commit("b")
    assert hub.found(**push, before=earlier) == "a b"
    hub.commit("c")
    assert hub.found(**push, before=merged) == "c"


def test_a_deleted_branch_brings_nothing(hub):
    deletion = {"ref": "refs/heads/topic", "before": hub.first, "after": NO_COMMIT, "deleted": True}
    assert hub.found(**deletion) == ""


def test_a_pull_request_outlives_its_target(hub):
    request = hub.pull_request() | {"base": {"ref": "lower"}}
    assert hub.found(pull_request=request) == "a b"
    hub.repo.git("branch", "lower", hub.first)
    assert hub.found(pull_request=request) == "a b"


@pytest.mark.slow
def test_a_given_base_is_fetched_however_it_is_named(hub):
    hub.repo.git("checkout", "-qb", "release")
    aside = hub.commit("aside")
    hub.repo.git("tag", "-am", "One", "v1")
    hub.repo.git("checkout", "-q", TRUNK)
    before, _ = hub.commit("a"), hub.commit("b")
    for base in (aside, "v1", "release", "origin/release", f"origin/{TRUNK}~2", "HEAD~2"):
        assert hub.found(base) == "a b", base
    for none in ("origin/", NO_COMMIT):
        assert hub.found(none, ref=f"refs/heads/{TRUNK}", before=before) == "b"
    for unknown in ("origin/gone", "--all"):
        with pytest.raises(UserError, match=f"the base {unknown}; check that it exists"):
            hub.found(unknown)


def test_a_branch_left_from_an_earlier_run_is_fetched_again(hub):
    hub.repo.git("branch", "release")
    hub.commit("a")
    runner = hub.checkout()
    runner.git("update-ref", "refs/remotes/origin/release", "HEAD")
    assert base_of_run(str(runner.root), "origin/release") == hub.old


def test_a_tag_and_a_merge_queue(hub):
    tag = {"ref": "refs/tags/v1", "before": NO_COMMIT}
    assert hub.found(**tag) == ""
    hub.repo.git("checkout", "-q", "--detach")
    ahead_in_the_queue = hub.commit("a")
    hub.commit("b"), hub.commit("c")
    assert hub.found(**tag) == "a b c"
    assert hub.found(merge_group={"base_sha": ahead_in_the_queue}) == "b c"


def test_a_history_that_cannot_be_fetched_says_what_to_do(hub):
    runner = hub.checkout()
    runner.git("remote", "set-url", "origin", str(runner.root / "gone"))
    with pytest.raises(UserError, match="fetch-depth: 0"):
        base_of_run(str(runner.root), "")
