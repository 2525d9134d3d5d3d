"""What the buttons of Review, Remove and Undo may and may not do."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from pathrule.base.errors import UserError
from pathrule.operations.lookup import find_record
from pathrule.operations.writing import remove_record, restore_record
from pathrule.review import review, settle
from pathrule.workspace import Actor
from tests.support.records import add, change, workspace_of
from tests.web import shop
from tests.web.forms import form_with, press
from tests.web.site import served, words

STRICT = {"enforcement": "strict", "checks": [{"protect": ["delete"]}], "paths": ["api"]}
PAST = "2020-01-01"


@pytest.mark.parametrize(
    ("others", "fields", "button"),
    [
        ({"paths": ["api"]}, {}, "Keep this one: other"),
        (None, {"stale_after": PAST}, "Accept: guard"),
        ({"status": "draft", "supersedes": ["guard"]}, {}, "Accept: other"),
    ],
    ids=["duplicate", "expired", "superseding draft"],
)
def test_a_fix_that_ends_enforcement_warns_first_and_can_be_undone(repo, client, others, fields, button):
    repo.record("rule", "guard", "Keep the schema.", **STRICT, **fields)
    if others:
        repo.record("memory", "other", "Keep the schema.", **others)
    repo.commit()
    page = press(client, client.get("review"), button)
    assert "ends the enforcement of the strict rule guard" in words(page)
    assert not repo.git("status", "--porcelain")
    page = press(client, page, "Do it anyway")
    assert find_record(workspace_of(repo), "guard").status == "deprecated"
    assert "undone" in words(press(client, page, "Undo")) and not repo.git("status", "--porcelain")


@pytest.mark.parametrize(
    ("fields", "later", "button"),
    [
        ({"status": "draft"}, {"exclude": ["api/v1"]}, "Accept"),
        ({"status": "draft"}, {"priority": "low"}, "Accept"),
        ({"stale_after": PAST}, {"body": "Something else."}, "Still true"),
    ],
)
def test_a_record_that_changed_since_its_card_was_shown_is_left_alone(repo, client, fields, later, button):
    repo.record("rule", "guard", **STRICT, **fields)
    page = client.get("review")
    file = repo.record("rule", "guard", **STRICT, **fields, **later)
    before = file.read_bytes()
    assert press(client, page, f"{button}: guard").is_client_error and file.read_bytes() == before


@pytest.mark.parametrize("later", [{"exclude": ["api/v1"]}, {"checks": [{"protect": ["read"]}]}])
def test_a_drafts_finding_stands_for_its_checks_and_exclusions(repo, client, later):
    repo.record("rule", "guard", status="draft", **STRICT)
    (finding,) = review(workspace_of(repo)).findings
    repo.record("rule", "guard", status="draft", **{**STRICT, **later})
    with pytest.raises(UserError, match="evidence may have changed"):
        settle(workspace_of(repo), finding.id, "apply")
    assert any(shown in words(client.get("review")) for shown in ("api except api/v1", "protect: [read]"))


@pytest.mark.parametrize(
    ("url", "button", "typed", "report"),
    [
        ("review", "Accept: idea", {}, "Updated idea"),
        ("review", "Remove: idea", {}, "Removed “idea”"),
        ("edit?type=memory", "Save", {"title": "Once"}, "Saved “Once”"),
    ],
)
def test_a_double_click_is_one_success(repo, client, url, button, typed, report):
    repo.record("memory", "idea", status="draft")
    form = form_with(client, client.get(url), button)
    client.follow_redirects = False
    with ThreadPoolExecutor() as pool:
        at_once = list(pool.map(lambda _: form.press(button, typed), range(2)))
    assert [each.status_code for each in at_once] == [303, 303]
    client.follow_redirects = True
    assert words(form.press(button, typed)).count(report) == 1
    assert len(list(repo.root.glob(".pathrule/memories/once*"))) == len(typed)


def test_a_button_works_again_after_its_change_was_undone(repo, client):
    page = client.get("record?id=no-floats")
    for _ in range(2):
        removed = press(client, page, "Remove: Money is never a float")
        assert "no longer enforced" in words(removed) and repo.git("status", "--porcelain")
        press(client, removed, "Undo")


@pytest.mark.parametrize(
    ("kind", "link"),
    [
        ("memory", "memories/a.md"),
        ("skill", "skills/a"),
        ("skill", "skills/a/SKILL.md"),
        ("memory", ""),
        ("skill", ""),
    ],
)
def test_restoring_brings_back_a_link_and_a_mode(repo, kind, link):
    workspace, file = workspace_of(repo), repo.record(kind, "a", description="A.")
    file.chmod(0o600)
    if link:
        place = repo.root / ".pathrule" / link
        place.rename(repo.root / "target")
        place.symlink_to(os.path.relpath(repo.root / "target", place.parent))
    repo.commit()
    remove_record(workspace, "a")
    restore_record(workspace, "a")
    assert not repo.git("status", "--porcelain") and stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize("meanwhile", [lambda file: file.unlink(), lambda file: file.write_text("Other.")])
def test_a_link_whose_target_went_or_changed_comes_back_as_its_text(repo, meanwhile):
    workspace, file = workspace_of(repo), repo.record("memory", "a", "Mine.")
    file.symlink_to(file.rename(repo.root / "target"))
    remove_record(workspace, "a")
    meanwhile(repo.root / "target")
    restore_record(workspace, "a")
    assert not file.is_symlink() and "Mine." in file.read_text()


def test_a_record_keeps_its_mode_in_another_layer(repo):
    repo.record("memory", "a").chmod(0o640)
    assert stat.S_IMODE(os.stat(change(workspace_of(repo), "a", layer="personal").file).st_mode) == 0o640


def test_only_a_finding_that_ci_has_too_is_said_to_fail_it(repo, client):
    add(workspace_of(repo), "Mine", layer="personal", stale_after=PAST)
    assert "Expired" in words(client.get("review")) and "fails CI" not in words(client.get("review"))
    repo.record("memory", "ours", stale_after=PAST)
    assert words(client.get("review")).count("fails CI") == 1


def test_a_page_that_an_agent_started_says_so_and_speaks_to_the_person(repo):
    shop.stock(repo)
    repo.record("rule", "guard", stale_after=PAST, **STRICT)
    with served(repo.root, actor=Actor("claude-code")) as site, site.client() as client:
        page = client.get("review")
        assert "run pathrule ui in your own terminal" in words(page)
        assert not form_with(client, page, "Remove: guard") and not form_with(client, page, "Dismiss: guard")
        weakened = press(client, client.get("edit?record=guard"), "Save", enforcement="ask")
        for refusal in (words(press(client, page, "Accept: guard")), words(weakened)):
            assert "it may not weaken rule guard" in refusal and "the user" not in refusal


def test_a_warning_that_is_returned_to_confirms_nothing_twice(repo, client):
    body = "Do not call frobnicate from request handlers."
    repo.record("rule", "twin-a", body, paths=["lib"], enforcement="strict", checks=[{"forbid_text": "frob"}])
    repo.record("memory", "twin-b", body, title="Twin", paths=["lib"])
    warning = press(client, client.get("review"), "Keep this one: Twin")
    assert "now replaces twin-a" in words(press(client, warning, "Do it anyway"))
    assert "did not work" in words(press(client, client.get(warning.url), "Do it anyway"))
