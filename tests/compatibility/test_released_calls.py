"""Odd calls that a release carried out. They may earn a warning, and never a refusal."""

import shlex

import pytest

from tests.support import mcp
from tests.support.cli import pathrule
from tests.support.records import CONFIG


@pytest.fixture
def run(repo):
    repo.write({**CONFIG, "a.md": "A."})
    repo.record("memory", "m", paths=["src"])
    return lambda line: pathrule(repo.root, *shlex.split(line))


@pytest.mark.parametrize(
    ("line", "key", "value", "warning"),
    [
        ("edit m --link see= --link '' --link other", "links", ["other"], "'see=' names no record"),
        ("edit m --link see=", "links", [], "'see=' names no record"),
        ("move m personal", "paths", ["personal"], "write --to personal"),
        ("add skill S --id s --keeps ls", "examples", {"keeps": [{"command": "ls"}]}, ""),
        ("add skill S --id s --attach a.md --attach ./a.md", "files", [{"path": "a.md", "size": 2}], ""),
    ],
)
def test_a_write_is_still_made(run, line, key, value, warning):
    written = run(f"{line} --json")
    shown = run(f"show {written.json['id']} --json").json[key]
    assert ([link["id"] for link in shown] if key == "links" else shown) == value
    assert warning in written.err


def test_a_blank_command_breaks_no_rule(run):
    assert run("check --command ' ' --json").json["findings"] == []


def test_a_skill_with_names_that_differ_only_in_case_can_still_be_kept_up(run, repo):
    run("add skill S --attach a.md")
    repo.write({".pathrule/skills/s/A.md": "Old.", "new.md": "New."})
    run("edit s --attach A.md=new.md")
    assert repo.read(".pathrule/skills/s/A.md") == "New."


@pytest.mark.slow
@pytest.mark.parametrize("flags", [("--port", "7284"), ("--host", "127.0.0.1")])
def test_the_default_address_may_be_given_to_a_server_on_stdio(run, repo, flags):
    with mcp.connect(mcp.over_stdio(repo, *flags)) as server:
        assert server.call("get_tree")["nodes"]


@pytest.mark.slow
def test_a_server_over_http_starts_despite_names_that_match_no_caller(run, repo):
    warnings = ("--allow-host takes a name", "--allow-origin takes a URL")
    with mcp.http_server(repo, "--allow-host", "https://a.test", "--allow-origin", "a.test", warns=warnings):
        pass


@pytest.mark.slow
def test_an_empty_host_serves_this_machine(run, repo):
    with mcp.http_server(repo, "--host", "", warns=["--host is empty"]) as url:
        assert url.startswith("http://127.0.0.1:")
