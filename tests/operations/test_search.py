import pytest

from pathrule.base.errors import UserError
from pathrule.operations.search import MAX_QUERY_CHARACTERS, search
from pathrule.workspace import Workspace


@pytest.fixture
def find(repo):
    repo.record(
        "rule", "backoff", "Retry with jitter.", title="Retry policy", paths=["src/api"], tags=["Net", "api"]
    )
    repo.record(
        "memory", "queue", "Jobs get a retry.", paths=["src/jobs"], exclude=["src/jobs/old"], tags=["net"]
    )
    repo.record("memory", "views", "Show a retry button.", paths=["web/**/*.tsx"], supersedes=["forever"])
    repo.record("memory", "lore", "We once had no retry.", paths=[])
    repo.record("memory", "forever", "Retry for ever.", status="deprecated")
    repo.record("memory", "idea", "Retry on a quorum?", status="draft")
    repo.record("skill", "replay", "Steps.", description="Retry failed webhooks")
    return lambda *arguments, **options: search(Workspace.find(repo.root), *arguments, **options)


def ids(result):
    return [found.id for found in result.records]


def test_the_best_match_comes_first_with_a_snippet(find):
    result = find("retrying")
    assert result.records[0].model_dump() == {
        "id": "backoff",
        "type": "rule",
        "title": "Retry policy",
        "status": "stable",
        "layer": "team",
        "paths": ["src/api"],
        "snippet": "Retry with jitter.",
        "superseded_by": [],
    }
    assert (result.next_offset, result.by_meaning, result.notices) == (None, False, [])


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "backoff queue views lore replay"),
        ({"types": ["rule", "skill"]}, "backoff replay"),
        ({"tags": ["NET"]}, "backoff queue"),
        ({"tags": ["net", "api"]}, "backoff"),
        ({"statuses": ["draft"]}, "idea"),
        ({"statuses": ["all"], "types": ["memory"]}, "queue views lore forever idea"),
        ({"path": "src"}, "backoff queue replay"),
        ({"path": "src/**"}, "backoff queue replay"),
        ({"path": "src/api/v1/new.py"}, "backoff replay"),
        ({"path": "src/apis"}, "replay"),
        ({"path": "src/jobs/old/a.py"}, "replay"),
        ({"path": "web/a/b.tsx"}, "views replay"),
        ({"path": "."}, "backoff queue views replay"),
    ],
)
def test_filters(find, filters, expected):
    assert sorted(ids(find("retry", **filters))) == sorted(expected.split())


def test_a_superseded_record_names_its_successor(find):
    (found,) = find("retry", statuses=["deprecated"]).records
    assert (found.id, found.superseded_by) == ("forever", ["views"])


def test_an_empty_result_says_when_another_status_matches(find):
    result = find("quorum")
    assert not result.records
    assert "draft" in result.notices[0]
    assert not find("zebra").notices


def test_a_query_with_nothing_to_look_for_says_so(find):
    assert "not looked for" in find("the ?").notices[0]


def test_an_id_finds_its_record_first(find):
    assert ids(find("BACKOFF")) == ["backoff"]


def test_only_the_workspaces_layers_are_seen(find, repo):
    assert not search(Workspace.find(repo.root, layers=("personal",)), "retry").records


def test_pages_join_up(find):
    pages = [find("retry", limit=2, offset=offset) for offset in (0, 2, 4)]
    assert [page.next_offset for page in pages] == [2, 4, None]
    assert [name for page in pages for name in ids(page)] == ids(find("retry"))
    assert find("retry", limit=5).next_offset is None


def test_an_edit_is_found_at_once(find, repo):
    assert ids(find("jitter")) == ["backoff"]
    repo.record("rule", "backoff", "Wait a fixed delay.")
    assert (ids(find("jitter")), ids(find("delay"))) == ([], ["backoff"])


@pytest.mark.parametrize(
    "noise", ['"AND (', "NOT", "'; DROP TABLE postings; --", "* % _ \\", "\0\ud800", "title:", "字" * 5000]
)
def test_no_text_is_an_operator(find, noise):
    assert ids(find(f"jitter {noise}")) == ["backoff"]


def test_a_query_that_was_cut_short_says_so(find):
    assert "first 64 words" in find("jitter " + "word " * 100).notices[0]


@pytest.mark.parametrize(
    ("query", "options", "cause"),
    [
        (" ", {}, "empty"),
        ("x" * (MAX_QUERY_CHARACTERS + 1), {}, "100,000 characters"),
        ("retry", {"types": ["rules"]}, "'rules' is not a type; use memory, rule or skill"),
        ("retry", {"statuses": ["old"]}, "not a status"),
        ("retry", {"path": "../other"}, "outside"),
        ("retry", {"path": "../*.py"}, "outside"),
        ("retry", {"limit": 0}, "limit"),
        ("retry", {"limit": 101}, "limit"),
        ("retry", {"offset": -1}, "offset"),
        ("retry", {"offset": 10**30}, "offset"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused(find, query, options, cause):
    with pytest.raises(UserError, match=cause):
        find(query, **options)
