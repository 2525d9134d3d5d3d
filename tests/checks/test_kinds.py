"""What holds for every kind of check, and that a new one needs only its module and its line in the table."""

import json
import marshal
import os
import re
import shutil
import subprocess
from difflib import get_close_matches
from pathlib import Path

import pytest

import pathrule
from pathrule.checks.kinds import KINDS, all_kinds, kind_class
from pathrule.gates.examples import failing_examples
from pathrule.records.layout import RecordFile
from pathrule.records.reader import parse_record
from tests.support import mcp
from tests.support.claude import Claude
from tests.support.records import CONFIG
from tests.web.forms import form_with, press
from tests.web.site import plain_client, words

PACKAGE = Path(pathrule.__file__).parent
CHECKOUT = Path(__file__).parents[2]
FIRST_RELEASES_KEYS = (
    *("protect", "forbid_text", "require_text", "forbid_command", "forbid_tool"),
    *("committed_only", "unless_command"),
)


def manuals_rules(kind):
    section = (
        (CHECKOUT / "docs/checks.md").read_text("utf-8").partition(f"\n## {kind}\n")[2].split("\n## ")[0]
    )
    headers = re.findall(r"^```yaml\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    texts = [f"---\n{header}---\n" for header in headers]
    return [parse_record(text.encode(), RecordFile("r.md", "r", "rule", "team")) for text in texts]


def first_release_reads_as(typed):
    """A frozen copy of how 0.1.0 corrects the key of a check."""
    meant = {key.replace("_", ""): key for key in FIRST_RELEASES_KEYS} | {"unless": "unless_command"}
    typed = typed.replace("_", "")
    close = [word for word in meant if sorted(word) == sorted(typed)]
    close = close or get_close_matches(typed, meant, n=1, cutoff=0.8)
    return meant[close[0]] if close else None


@pytest.mark.parametrize("kind", KINDS)
def test_the_manual_has_a_rule_whose_examples_break_and_keep_it(kind):
    rules = manuals_rules(kind)
    assert rules
    for rule, problems in rules:
        assert problems == []
        assert kind in {check.kind for check in rule.checks}
        assert {example.breaks for example in rule.examples} == {True, False}
        assert failing_examples(rule) == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_check_survives_the_cache(kind):
    check = next(check for check in manuals_rules(kind)[0][0].checks if check.kind == kind)
    assert kind_class(kind).unpack(marshal.loads(marshal.dumps(check.pack()))) == check


def test_every_module_is_in_the_table():
    assert {file.stem for file in (PACKAGE / "checks/kinds").glob("[!_]*.py")} == set(KINDS)


def test_the_first_release_takes_no_later_key_for_a_typo():
    assert first_release_reads_as("require_test") == "require_text"
    keys = {field.key for kind in all_kinds() for field in kind.fields} - set(FIRST_RELEASES_KEYS)
    assert {key: meant for key in keys if (meant := first_release_reads_as(key))} == {}


@pytest.fixture
def with_toy_kind(repo, tmp_path):
    """The repository's programs run a copy of pathrule that has the kind from CONTRIBUTING.md."""
    copy = shutil.copytree(PACKAGE, tmp_path / "site/pathrule")
    source = re.search(r"```python\n(.*?)```", (CHECKOUT / "CONTRIBUTING.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    (copy / "checks/kinds/ban_name.py").write_text(source, "utf-8")
    table = copy / "checks/kinds/__init__.py"
    table.write_text(
        table.read_text("utf-8").replace("KINDS = {", 'KINDS = {"ban_name": "BanName",'), "utf-8"
    )
    scripts = tmp_path / "bin"
    scripts.mkdir()
    for name, call in (("pathrule", "main()"), ("pathrule-hook", "hook(sys.argv[1:])")):
        lines = (
            f"import sys\nsys.path.insert(0, {str(copy.parent)!r})\nfrom pathrule.__main__ import *\n{call}\n"
        )
        (scripts / name).write_text(f"#!/usr/bin/env python\n{lines}", "utf-8")
        (scripts / name).chmod(0o755)
    repo.env["PATH"] = f"{scripts}:{repo.env['PATH']}"
    repo.write(CONFIG)


@pytest.mark.slow
def test_a_kind_is_one_module_and_one_line(repo, with_toy_kind):
    assert "--ban-name" in repo.run("pathrule", "add", "--help")
    repo.run("pathrule", "add", "rule", "No copies", "--id", "r", "--strict", "--ban-name", "*.bak")
    assert re.search(r"- ban_name: .\*\.bak", repo.read(".pathrule/rules/r.md"))
    with mcp.connect(mcp.over_stdio(repo)) as server:
        assert "{ban_name:glob}" in str(server.list_tools())
        server.call("write_rule", title="No originals", body="Delete them.", checks=[{"ban_name": "*.orig"}])
    repo.write({"make.sh": "touch b.bak"})
    repo.commit()

    claude = Claude(repo, processes=True)
    assert claude.write("a.bak").decision == "deny"
    assert claude.write("a.txt").decision == ""
    assert "Creating b.bak breaks rule r" in claude.bash("sh make.sh").text
    found = json.loads(repo.call("pathrule", "check", "--json").stdout)["findings"]
    assert [(each["check"], each["path"]) for each in found] == [("ban_name", "b.bak")]

    repo.run("pathrule", "edit", "r", "--clear", "checks", "--ban-name", "*.tmp")
    assert "loosens a ban_name check" in repo.call("pathrule", "check", "--base", "main").stdout

    command, env = ["pathrule", "ui", "--no-open"], {**os.environ, **repo.env}
    with subprocess.Popen(command, cwd=repo.root, env=env, stdout=subprocess.PIPE, text=True) as ui:
        try:
            link = ui.stdout.readline().strip()
            with plain_client(headers={"Origin": link.partition("/?")[0]}, follow_redirects=True) as client:
                page = client.get(client.get(link).url.join("edit?record=r"))
                page = press(client, page, "Add check", {"new-checks": "ban_name"})
                assert "ban_name No new file has this name." in words(page)
                assert form_with(client, page, "Save").values["checks.0.ban_name"] == "*.tmp"
                press(client, page, "Save", {"checks.1.ban_name": "*.swp"})
        finally:
            ui.kill()
    assert re.search(r"- ban_name: .\*\.swp", repo.read(".pathrule/rules/r.md"))
