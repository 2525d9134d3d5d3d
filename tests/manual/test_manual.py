"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import shlex
from pathlib import Path

import pytest

from pathrule.records.layout import RecordFile
from pathrule.records.reader import parse_record
from tests.manual import reference
from tests.support.cli import pathrule
from tests.support.repo import PROTECT

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
# These serve until they are stopped, or need something that only the reader has. They are parsed, not run.
NOT_RUN = re.compile(r"pathrule (mcp|ui)\b|--follow\b|--with |pack add https:|-[0-9a-f]{10}\b|--at \d")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def examples(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines())
    return [line for line in lines if line.startswith("pathrule ")]


def parse(words):
    contexts = {each.command_path: each for each in reference.commands()}
    depth = 3 if words[1] == "pack" else 2
    contexts[" ".join(words[:depth])].command.make_context(words[depth - 1], words[depth:])


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run_in_order(repo, page):
    repo.write({"CLAUDE.md": "Run the tests first.\n", "../house-rules/rules/tidy.md": "Keep it tidy.\n"})
    pathrule(repo.root, "init", "--client", "claude")
    if page.name == "exceptions.md":
        repo.record("rule", "generated-code", paths=["src/generated"], **PROTECT)
    repo.record("memory", "retry-policy", paths=["jobs"])
    repo.commit()
    repo.git("tag", "v2.3")
    for line in examples(page):
        words = shlex.split(line, comments=True)
        words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
        if NOT_RUN.search(line.partition(" #")[0]):
            parse(words)
            continue
        confirmed = (
            ["--yes"] if words[1:3] in (["pack", "add"], ["pack", "update"], ["pack", "remove"]) else []
        )
        outcome = pathrule(repo.root, *words[1:], *confirmed, code=None)
        assert outcome.code in (0, 1), f"{line}: {outcome.err}"
        repo.write({target: outcome.out} if target else {})


def test_the_records_and_recipes_shown_are_valid():
    recipes = re.findall(
        r"^\|[^|]+\| (`(?:paths|checks): .*`) \|$", (CHECKOUT / "docs/rules.md").read_text("utf-8"), re.M
    )
    texts = ["---\n" + "\n".join(re.findall("`([^`]+)`", recipe)) + "\n---\n" for recipe in recipes]
    texts += [
        block for page in PAGES for block in blocks(page, "markdown") if block.startswith("---\ntype: rule")
    ]
    parsed = [parse_record(text.encode(), RecordFile("r.md", "r", "rule", "team")) for text in texts]
    assert len(parsed) > 5 and [problem for _, problems in parsed for problem in problems] == []
    assert all(record.checks for record, _ in parsed)


@pytest.mark.parametrize("page", [*PAGES, CHECKOUT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        file = page.parent / target if target else page
        assert file.exists(), target
        headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target


def test_the_readme_lists_every_page_and_has_the_test_command_that_ci_runs():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert blocks(PAGES[0], "sh")[1] in (CHECKOUT / ".ci/run").read_text("utf-8")


def test_the_reference_is_current():
    assert reference.FILE.read_text("utf-8") == reference.reference(), "run python -m tests.manual.reference"
