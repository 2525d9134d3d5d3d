"""The overview of the written rules, the decision on a draft, the exceptions, and Markdown."""

import html
import re

import pytest

from pathrule.operations.exceptions import waive
from pathrule.operations.lookup import find_record
from pathrule.web import markdown
from tests.support.records import workspace_of
from tests.web.forms import form_with, press
from tests.web.site import hold_replays, words

DRAFT = {"status": "draft", "enforcement": "strict", "checks": [{"forbid_text": r"eval\("}]}


def link(client, page, text):
    return client.get(page.url.join(html.unescape(re.search(rf'href="([^"]+)">{text}', page.text)[1])))


def test_the_overview_counts_and_cites_and_writes_nothing(repo, client):
    repo.write({"AGENTS.md": "# Rules\n\n- Never run `terraform destroy`.\n- Always be **kind**.\n"})
    repo.commit()
    page = client.get("rules")
    assert re.search(r"5 enforced .* 0 draft .* 2 prose", words(page))
    assert "prose Rules Never run terraform destroy . AGENTS.md:3" in words(page)
    assert "Money is never" not in words(client.get("rules?state=prose"))
    assert not repo.git("status", "--porcelain")

    page = press(client, page, "Draft checks")
    assert "Saved 1 new draft" in words(page) and re.search(r"1 draft .* 1 prose", words(page))
    repo.commit()
    page = press(client, link(client, page, "Decide"), "Reject")
    assert "its rule was rejected" in words(page)
    page = press(client, page, "Undo")
    assert not repo.git("status", "--porcelain")
    page = press(client, link(client, page, "Decide"), "Approve")
    assert "is now strict" in words(page) and "6 enforced" in words(page)


def test_a_check_that_is_added_to_a_sentence_enforces_it(repo, client):
    repo.write({"web/AGENTS.md": "Never leave debugging statements behind.\n"})
    page = press(
        client, link(client, client.get("rules"), "Add a check"), "Add check", {"new-checks": "forbid_text"}
    )
    press(client, page, "Save", {"checks.0.forbid_text": "debugger"}, id="tidy")
    assert "statements behind. web/AGENTS.md:1 tidy strict" in words(client.get("rules?state=enforced"))
    assert find_record(workspace_of(repo), "tidy").paths == ("web",)


@pytest.mark.parametrize("level", ["advisory", "ask", "strict"])
def test_a_draft_shows_what_it_would_have_stopped_and_gets_the_level_chosen(repo, client, level):
    repo.write({"api/a.py": "x = 1\ny = eval(x)\n", "db/b.py": "eval(z)\n"})
    repo.commit()
    repo.record("rule", "idea", exclude=["db"], examples={"keeps": [{"steps": ["ls", "stop"]}]}, **DRAFT)
    page = client.get("draft?id=idea")
    for shown in (r"forbid_text: 'eval\('", "Except db", "Examples all hold", "1 of the last 2 commits"):
        assert shown in words(page)
    assert re.search(r"api/a.py:2 \S+ \S+ y = eval\(x\)", words(page)) and "db/b.py" not in words(page)
    assert form_with(client, page, "Approve").values["enforcement"] == ["advisory"]
    press(client, page, "Approve", enforcement=level)
    rule = find_record(workspace_of(repo), "idea")
    assert (rule.status, rule.enforcement, rule.verified[0].by) == ("stable", level, "human:ada")


def test_a_draft_that_changed_since_it_was_shown_is_neither_approved_nor_rejected(repo, client):
    repo.record("rule", "idea", **DRAFT)
    page = client.get("draft?id=idea")
    file = repo.record("rule", "idea", exclude=["api"], **DRAFT)
    before = file.read_bytes()
    assert [press(client, page, button).status_code for button in ("Approve", "Reject")] == [409, 409]
    assert file.read_bytes() == before


def test_a_draft_whose_example_fails_offers_no_approval(repo, client):
    repo.record("rule", "idea", examples={"breaks": [{"path": "a.py", "text": "exec(x)"}]}, **DRAFT)
    page = client.get("draft?id=idea")
    assert "while an example fails" in words(page) and not form_with(client, page, "Approve")


def test_the_overview_names_a_rule_that_does_not_load(repo, client):
    repo.record("rule", "idea", enforcement="sometimes", checks=DRAFT["checks"])
    assert "rules/idea.md" in words(client.get("rules"))


def test_no_page_waits_for_a_replay(repo, client, monkeypatch):
    repo.record("rule", "idea", **DRAFT)
    may_start = hold_replays(monkeypatch)
    with client.stream("GET", "draft?id=idea") as response:
        pieces, start = response.iter_text(), ""
        while "Trying it on past commits" not in start:
            start += next(pieces)
        assert "Decide" in words(client.get("rules")) and "Replay and decide" in words(client.get("review"))
        may_start.set()
        assert "would have stopped none" in "".join(pieces) and "forbid_text" in start


def test_the_exceptions_in_force_are_listed(repo, client):
    assert "No exception is in force" in words(client.get("exceptions"))
    allow = "# pathrule-allow: no-floats"
    repo.write({"services/billing/a.py": f"float(x)  {allow} a ratio\n\n\nx = 1  {allow} was one\n"})
    waive(workspace_of(repo), "use-pnpm", ["web/src"], reason="the upgrade")
    page = words(client.get("exceptions"))
    assert re.search("use-pnpm until .* web/src the upgrade by human:ada", page)
    assert (
        "no-floats services/billing/a.py:1 a ratio no-floats spares nothing services/billing/a.py:4" in page
    )


def test_a_body_is_rendered(repo, client):
    repo.record("memory", "note", "# Top\n\n- **a** [b](https://b.example)\n\n| c |\n|--:|\n| d |")
    page = client.get("record?id=note").text
    assert "<h3>Top</h3>" in page and "<li><strong>a</strong> <a " in page and "<td>d</td>" in page
    assert 'href="https://b.example"' in page


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>\n\n<img src=x onerror=alert(1)> <a href='x'>a</a>",
        "[a](javascript:alert(1)) [b](JaVa&#x53;cript:x) <javascript:x> [c](data:text/html,x)",
        "![a](https://b.example/c.png) ![](//b.example/c.png) ![![d](e)](data:image/png;base64,AA)",
        "[a](//b.example) [b](remove?id=x) [c](file:///etc/passwd) [d][e]\n\n[e]: vbscript:x",
        '```" onclick="x\ncode\n```',
    ],
)
def test_markdown_runs_nothing_and_loads_nothing(text):
    for rendered in (markdown.blocks(text), markdown.inline(text)):
        tags = re.findall(r"<(\w+)((?: [\w-]+=\"[^\"]*\")*)", rendered)
        assert {name for name, _ in tags} <= {"p", "a", "pre", "code"} and rendered
        assert {key for _, given in tags for key in re.findall(r' ([\w-]+)="[^"]*"', given)} <= {
            "title",
            "class",
        }
