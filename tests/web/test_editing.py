"""Creating, editing and trying records in the page's form."""

import html
import re
from dataclasses import replace

import pytest

from pathrule.checks.kinds import KINDS
from pathrule.operations.forms.form import RecordForm
from pathrule.operations.forms.submitting import filled_record
from pathrule.operations.lookup import find_record
from pathrule.records.model import Record
from tests.checks.test_kinds import manuals_rules
from tests.support.records import workspace_of
from tests.web.forms import form_with, press
from tests.web.site import words

FILE = ".pathrule/rules/typed.md"
BY_HAND = """\
---
# Agreed in March.
title:   Typed by hand
owner: platform
paths:
  - services   # not web
enforcement: strict
checks:
  - protect: [delete, create]
  - forbid_text: 'print\\('
    reason: use the logger
  - forbid_telepathy: {depth: 3}  # from a later version
examples:
  breaks:
    - {path: services/a.py, text: "\\nprint(1)\\r\\n"}
  keeps:
    - steps: [{run: ls}, stop]
links: {see: [index-lag]}
---

  Indented, with a \u202e mark, a & and a </textarea>.
""".replace("\n", "\r\n")


def stored(repo, name):
    return find_record(workspace_of(repo), name)


def fault(response, name):
    """What stands beside a control."""
    found = re.search(rf'id="{re.escape(name)}-fault">(.*?)</p>', response.text, re.DOTALL)
    return found and html.unescape(re.sub("<[^>]*>", "", found[1]))


def with_check(client, page, kind):
    return press(client, page, "Add check", {"new-checks": kind})


@pytest.mark.parametrize(("kind", "layer"), [("memory", "team"), ("skill", "team"), ("memory", "personal")])
def test_a_record_is_created_and_edited(repo, client, kind, layer):
    typed = {"title": "Ship it", "body": "One.\n\nTwo.", "paths": "api\n\n db \n", "tags": "a, b"}
    saved = press(client, client.get(f"edit?type={kind}"), "Save", typed, layer=layer)
    assert "Saved “Ship it”" in words(saved)
    record = stored(repo, "ship-it")
    assert (record.type, record.layer, record.paths, record.tags) == (kind, layer, ("api", "db"), ("a", "b"))
    assert record.body == "One.\n\nTwo." and record.generated.by == "human:ada"
    press(client, client.get(f"edit?record=ship-it&in={layer}"), "Save", body="Three.", tags="")
    assert (stored(repo, "ship-it").body, stored(repo, "ship-it").tags) == ("Three.", ())


def test_a_rule_is_tried_before_it_is_saved_and_then_enforced(repo, client, claude):
    repo.write({"api/old.py": "x = 1\neval(x)\n"})
    repo.commit()
    page = with_check(
        client, with_check(client, client.get("edit?type=rule"), "forbid_text"), "forbid_command"
    )
    page = press(client, page, "Add example", {"new-examples": "path"})
    typed = {
        "checks.0.forbid_text": r"eval\(",
        "checks.1.forbid_command": "rm -r",
        "examples.0.path": "api/a.py",
        "examples.0.text": "exec(x)",
        "try-command": "rm -rf api",
        "try-path": "api/old.py",
        "try-text": "eval(x)\n",
    }
    page = press(client, page, "Replay on past commits", typed)
    for shown in ("The command breaks the rule", "The write keeps the rule", "0 of 1 hold", "api/old.py:2"):
        assert shown in words(page)
    page = press(client, page, "Try", {"try-path": "api/new.py", "examples.0.text": "eval(x)"})
    assert "The write breaks the rule" in words(page) and "1 of 1 hold" in words(page)
    assert not repo.git("status", "--porcelain")

    page = press(client, page, "Remove check 2")
    assert "Today's tree has 1" in words(press(client, page, "Save", title="No eval", enforcement="strict"))
    assert [check.render() for check in stored(repo, "no-eval").checks] == [{"forbid_text": r"eval\("}]
    assert claude.write("api/b.py", "eval(y)").decision == "deny"


@pytest.mark.parametrize(
    ("scope", "warning"), [("mod.rs", "use **/mod.rs"), ("src/[a-z]*.rs", "is taken literally")]
)
def test_a_trial_warns_of_a_scope_that_misses_its_files(repo, client, scope, warning):
    repo.write({"src/mod.rs": "mod a;\nmod b;\n"})
    repo.commit()
    page = with_check(client, client.get("edit?type=rule"), "max_lines")
    page = press(client, page, "Replay on past commits", {"checks.0.max_lines": "1", "paths": scope})
    assert warning in words(page)


@pytest.mark.parametrize("kind", KINDS)
def test_the_manuals_rule_of_each_kind_can_be_typed_into_a_blank_form(repo, kind):
    workspace, blank = workspace_of(repo), Record("", "rule", "", "")
    for rule, _ in manuals_rules(kind):
        form = RecordForm.of(replace(rule, version=""))
        typed = filled_record(workspace, blank, form)
        assert (typed.paths, typed.examples) == (rule.paths, rule.examples)
        assert all(
            one.is_kept_by([other]) and other.is_kept_by([one])
            for one, other in zip(typed.checks, rule.checks, strict=True)
        )
        assert RecordForm.of(typed).items == form.items


def test_an_untouched_form_changes_no_byte(repo, client):
    repo.write({FILE: BY_HAND, ".pathrule/memories/bare.md": "# No header\n\nText.\n\n\n"})
    repo.commit()
    for name in ("typed", "bare", "generated-code", "applied-migrations", "add-a-migration"):
        assert "Nothing was changed" in words(press(client, client.get(f"edit?record={name}"), "Save")), name
    assert not repo.git("status", "--porcelain")


def test_an_edit_keeps_what_the_form_does_not_show(repo, client):
    repo.write({FILE: BY_HAND})
    page = with_check(client, client.get("edit?record=typed"), "max_lines")
    assert "forbid_telepathy" in words(client.get("edit?record=typed"))
    body = form_with(client, page, "Save").values["body"] + " More."
    press(
        client,
        page,
        "Save",
        {"checks.1.forbid_text": r"print\(|dump\(", "checks.2.max_lines": "90"},
        body=body,
    )
    expected = BY_HAND.replace(r"print\('", r"print\(|dump\('").replace(">.", ">. More.")
    expected = expected.replace("  - forbid_tele", "  - max_lines: 90\r\n  - forbid_tele")
    assert re.sub(r"generated: .*\n", "", repo.read(FILE)) == expected


def test_a_later_versions_check_outlives_ours_in_a_list_on_one_line(repo, client):
    repo.record("rule", "typed", checks=[{"forbid_text": "a"}, {"forbid_text": "b", "within": ["x"]}])
    press(client, press(client, client.get("edit?record=typed"), "Remove check 1"), "Save")
    assert (
        "checks:\n  - forbid_text: b\n    within: [x]\n" in repo.read(FILE)
        and not stored(repo, "typed").checks
    )


@pytest.mark.parametrize(
    ("typed", "place", "cause"),
    [
        ({"title": " "}, "title", "1 to 300 characters"),
        ({"paths": "../x"}, "paths", "outside the repository"),
        ({"stale_after": "soon"}, "stale_after", "not a date"),
        ({"checks.0.forbid_text": "a("}, "checks.0.forbid_text", "not a valid regular expression"),
        ({"checks.0.forbid_text": ""}, "checks.0.forbid_text", "remove the check"),
        ({"checks.1.branch": "a b~"}, "checks.1.branch", "no branch's name"),
        ({"examples.0.steps": "[{odd: 1}]"}, "examples.0.steps", "unknown shape"),
        ({"examples.0.steps": "[ls"}, "examples.0.steps", "YAML"),
        ({"examples.0.outcome": "breaks"}, "examples.0", "no check fails"),
        ({"title": "Shared history is never rewritten"}, "title", "no-force-push"),
        ({"body": "Use ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}, "body", "looks like"),
    ],
)
def test_an_invalid_form_keeps_what_was_typed_and_has_the_cause_beside_it(repo, client, typed, place, cause):
    checks = [{"forbid_text": "x"}, {"forbid_command": "rm"}]
    file = repo.record("rule", "typed", checks=checks, examples={"keeps": [{"steps": ["ls"]}]})
    before, typed = file.read_bytes(), {"tags": "kept", **typed}
    page = press(client, client.get("edit?record=typed"), "Save", typed)
    assert page.status_code == 400 and cause in fault(page, place)
    assert typed.items() <= form_with(client, page, "Save").values.items() and file.read_bytes() == before


def test_a_new_record_needs_a_title_a_free_id_and_a_check_to_enforce(client):
    blank = client.get("edit")
    assert "a title" in fault(press(client, blank, "Save"), "title")
    assert "exists" in fault(press(client, blank, "Save", title="A", id="index-lag"), "id")
    assert "add one" in fault(press(client, blank, "Save", title="A", enforcement="ask"), "enforcement")
    assert "has no check" in words(press(client, blank, "Try", {"try-command": "ls"}))


def test_a_stale_edit_is_refused_and_loses_neither_sides_work(repo, client):
    repo.record("memory", "note", "Old.", tags=["a"])
    page = client.get("edit?record=note")
    file = repo.record("memory", "note", "Theirs.", tags=["a"], paths=["db"])
    theirs = file.read_bytes()
    page = press(client, page, "Save", body="Mine.", tags="b")
    assert page.status_code == 409 and file.read_bytes() == theirs
    assert "Mine. Saving replaces what the file now has here: Theirs." in words(page)
    assert words(page).count("Saving replaces") == 1
    press(client, page, "Save")
    record = stored(repo, "note")
    assert (record.body, record.tags, record.paths) == ("Mine.", ("b",), ("db",))


def test_what_was_typed_outlives_the_record(repo, client):
    page = client.get("edit?record=index-lag")
    (repo.root / ".pathrule/memories/index-lag.md").unlink()
    page = press(client, page, "Save", body="Mine.")
    assert "no record index-lag" in words(page) and form_with(client, page, "Save").values["body"] == "Mine."
    assert "Saved" in words(press(client, page, "Save")) and stored(repo, "index-lag").body == "Mine."


def test_a_file_that_breaks_under_its_form_is_named_and_empties_no_field(repo, client):
    file = repo.record("rule", "typed", paths=["api"], checks=[{"forbid_text": "x"}])
    page, whole = client.get("edit?record=typed"), file.read_text()
    shown = form_with(client, page, "Save").values
    file.write_text(whole.replace("---\n", "---\n<<<<<<< HEAD\n", 1))
    page = press(client, page, "Save", body="Mine.")
    assert "merge conflict" in words(page)
    assert form_with(client, page, "Save").values == {**shown, "body": "Mine."}
    file.write_text(whole)
    press(client, page, "Save")
    assert (stored(repo, "typed").body, stored(repo, "typed").paths) == ("Mine.", ("api",))


def test_a_checks_help_says_how_its_value_is_written(client):
    page = with_check(client, with_check(client, client.get("edit"), "forbid_text"), "forbid_command")
    assert "A regular expression" in words(page) and "<code>git push --force|-f</code>" in page.text


@pytest.mark.parametrize(
    ("typed", "is_outside"),
    [
        ({"try-command": "cargo publish"}, True),
        ({"try-command": "cd api && cargo publish"}, False),
        ({"try-command": "cargo test"}, False),
        ({"try-path": "api/old/a.rs", "try-text": "todo!()"}, True),
    ],
)
def test_a_trial_says_when_only_the_rules_paths_spare_a_call(repo, client, typed, is_outside):
    checks = [{"forbid_command": "cargo publish"}, {"forbid_text": "todo!"}]
    repo.record("rule", "typed", paths=["api"], exclude=["api/old"], checks=checks)
    page = press(client, client.get("edit?record=typed"), "Try", typed)
    assert page.status_code == 200 and ("outside the paths" in words(page)) == is_outside


def test_weakening_is_told_first_in_full_and_can_be_undone(repo, client):
    page = client.get("edit?record=no-floats")
    page = press(client, page, "Save", enforcement="ask", exclude="services/billing/webhooks")
    assert "from strict to ask, and excludes services/billing/webhooks" in words(page)
    page = press(client, page, "Save anyway", status="deprecated")
    assert "ends the enforcement of the strict rule no-floats" in words(page)
    assert not repo.git("status", "--porcelain")
    page = press(client, page, "Save anyway")
    assert stored(repo, "no-floats").status == "deprecated"
    press(client, page, "Undo")
    assert not repo.git("status", "--porcelain")


def test_tightening_needs_no_confirmation_and_undo_spares_a_later_edit(repo, client):
    page = press(client, client.get("edit?record=applied-migrations"), "Save", enforcement="strict")
    assert stored(repo, "applied-migrations").enforcement == "strict"
    file = repo.record("rule", "applied-migrations", "Later.")
    assert press(client, page, "Undo").status_code == 409 and "Later." in file.read_text()
