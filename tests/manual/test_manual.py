"""The manual's commands print what it shows, its links lead somewhere, and its reference is current."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from pathrule.cli import drafts
from pathrule.records.layout import RecordFile
from pathrule.records.reader import parse_record
from tests.compatibility.surface import promised
from tests.manual import reference
from tests.support.cli import pathrule

CHECKOUT = Path(__file__).parents[2]
README = CHECKOUT / "README.md"
PAGES = [README, *sorted((CHECKOUT / "docs").glob("*.md"))]
TASKS = [
    CHECKOUT / f"docs/{name}.md"
    for name in ("start", "enforce", "rules", "rollout", "false-alarms", "teams", "memories")
]
"""In the order in which they are read. Each goes on where the last one left the repository."""
SHOP = {
    "AGENTS.md": "Never edit `src/generated/`; run `make generate`.\n\nNever keep money in floats.\n",
    "src/generated/api.ts": "export type Id = number\n",
    "db/migrations/001.sql": "create table orders (id int);\n",
    "web/app.ts": 'console.log("start")\n',
    "web/cart.ts": 'console.log("cart")\n',
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def steps(page):
    """Each command of a page's `console` blocks, with the output that is shown below it."""
    text = "".join(blocks(page, "console")).replace("\\\n", "")
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)


def is_shown_as(output, shown):
    """Whether the output is as shown, where a line of `...` stands for any lines."""
    lines = (r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in shown.splitlines())
    return not shown or re.fullmatch("".join(lines), output) is not None


@pytest.fixture
def follow(repo, monkeypatch):
    """Follow a page as a reader in a terminal does, who presses Enter at each question."""
    monkeypatch.setattr(drafts, "can_ask", lambda workspace: True)
    monkeypatch.setenv("PATH", repo.env["PATH"])

    def follow(page):
        assert steps(page), page.name
        for line, shown in steps(page):
            if line.startswith("pathrule "):
                outcome = pathrule(repo.root, *shlex.split(line, comments=True)[1:], stdin="\n", code=None)
                output = outcome.err + outcome.out
                assert outcome.code == (1 if "error: " in shown else 0), f"{page.name}: {line}\n{output}"
            else:
                output = repo.run("sh", "-c", line)
            assert is_shown_as(output, shown), f"{page.name}: {line}\n{output}"

    return follow


def test_the_readme_reaches_a_denial(follow):
    follow(README)


@pytest.mark.slow
def test_the_task_pages_run_in_order_and_print_what_they_show(repo, follow):
    repo.write(SHOP)
    repo.commit()
    for page in TASKS:
        follow(page)


def test_no_other_page_shows_a_session():
    assert {page for page in PAGES if steps(page)} == {README, *TASKS}


def test_other_output_is_not_taken_for_what_is_shown():
    assert is_shown_as("a\nb\nc\n", "a\n...\n")
    assert not is_shown_as("a\nb\n", "a\n") and not is_shown_as("a\nb\n", "...\nc\n")


@pytest.mark.slow
def test_each_sentence_that_is_said_to_work_gets_a_draft(repo):
    sentences = blocks(CHECKOUT / "docs/enforce.md", "text")[0].splitlines()
    repo.write({**SHOP, "AGENTS.md": "".join(f"- {sentence}\n" for sentence in sentences)})
    pathrule(repo.root, "init", "--client", "claude")
    directives = pathrule(repo.root, "enforce", "--dry-run", "--json").json["directives"]
    assert [each["text"] for each in directives if each["state"] == "draft"] == sentences


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_flags_that_the_text_names_exist(page):
    contexts = {each.command_path: each for each in reference.commands()}
    for line in re.findall(r"(?:`|run: |&& )(pathrule [a-z][^`&\n]*)", page.read_text("utf-8")):
        words = line.split()
        context = contexts.get(" ".join(words[:3])) or contexts[" ".join(words[:2])]
        flags = {flag for parameter in context.command.get_params(context) for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags, line


def test_the_record_and_the_config_shown_are_valid(repo):
    page = CHECKOUT / "docs/records.md"
    record, problems = parse_record(
        blocks(page, "markdown")[0].encode(), RecordFile("r.md", "r", "rule", "team")
    )
    assert record.checks and problems == []
    repositorys, own = blocks(page, "toml")
    repo.write({".pathrule/config.toml": repositorys})
    assert pathrule(repo.root, "list").err == ""
    assert set(tomllib.loads(own)) == {"model", "semantic"}


@pytest.mark.parametrize("page", [*PAGES, CHECKOUT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        file = page.parent / target if target else page
        assert file.exists(), target
        headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target


def test_the_readme_lists_every_page_and_has_the_test_command_that_ci_runs():
    readme = README.read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert blocks(README, "sh")[1] in (CHECKOUT / ".ci/run").read_text("utf-8")


def test_the_reference_is_current():
    assert reference.FILE.read_text("utf-8") == reference.reference(), "run python -m tests.manual.reference"


def test_the_reference_has_every_promised_json_key():
    """Those within a record's header fields are left to the pages on records and checks."""
    documented = {
        (re.sub(r" (--\S+|ID)", "", call), key)
        for calls, shape in reference.json_output().items()
        for call in calls.split(", ")
        for key in re.findall(r"\w+", shape)
    }
    within_a_field = re.compile(r"\.(checks|examples|generated|verified|sources)(\[\])?\.")
    names = "\n".join(name for name in promised() if not within_a_field.search(name))
    keys = re.findall(r"^json of ([\w ]+): .*\.(\w+)$", names, re.MULTILINE)
    assert keys and set(keys) - documented == set()
