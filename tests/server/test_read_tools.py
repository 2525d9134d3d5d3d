import os
import sys

import pytest

from pathrule.server import resources
from tests.support.damage import damage_cache
from tests.support.repo import PROTECT


def pages(client, tool, **arguments):
    offset = 0
    while offset is not None:
        answer = client.call(tool, **arguments, offset=offset)
        yield answer
        offset = answer.get("next_offset")


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, {"api", "web"}),
        ({"type": "rule"}, {"web"}),
        ({"path": "api/a.py"}, {"api"}),
        ({"tag": "http"}, {"api"}),
        ({"status": "draft"}, {"idea"}),
        ({"status": "all"}, {"api", "web", "idea"}),
    ],
)
def test_search_filters(local, repo, filters, expected):
    repo.record("memory", "api", "Retry twice.", paths=["api"], tags=["http"])
    repo.record("rule", "web", "Never retry.", paths=["web"])
    repo.record("memory", "idea", "Retry more?", status="draft")
    assert {
        each["id"] for each in local.call("search_records", query="retry", **filters)["records"]
    } == expected


def test_any_query_is_safe(local, repo):
    repo.record("memory", "note", "Retry twice.")
    for query in (
        '"',
        "retry NEAR(",
        "title:*",
        "'; DROP TABLE records; --",
        "\0",
        "\\",
        "重试 🎉",
        "a " * 40_000,
    ):
        assert "records" in local.call("search_records", query=query)
    assert local.call("search_records", query="^retry* OR -(")["records"][0]["id"] == "note"


def test_pages_cover_everything_once(local, repo):
    names = [f"{'long-' * 12}{n:03}" for n in range(300)]
    for name in names:
        repo.record("memory", name, "Retry " * 60, paths=[f"packages/{name}"])
    found = list(pages(local, "search_records", query="retry", limit=100))
    assert sorted(each["id"] for page in found for each in page["records"]) == names and len(found) > 3
    tree = list(pages(local, "get_tree", path="packages"))
    assert [node["path"].partition("/")[2] for page in tree for node in page["nodes"]] == ["", *names]
    assert len(tree) > 1
    assert local.call("get_tree", depth=0)["nodes"] == [{"path": ".", "below": 300}]
    ids, read = names[:100], []
    while ids:
        answer = local.call("read_records", ids=ids)
        ids, read = answer.get("next_ids"), read + answer["records"]
    assert [record["id"] for record in read] == names[:100]


def test_the_list_of_resources_is_paged(local, repo):
    for n in range(resources.PAGE + 1):
        repo.record("memory", f"note-{n:04}")
    first = local.list_resources()
    last = local.list_resources(cursor=first.next_cursor)
    assert len(first.resources) == resources.PAGE + 1
    assert ([each.name for each in last.resources], last.next_cursor) == ([f"note-{resources.PAGE}"], None)


def test_a_long_body_is_read_in_parts(local, repo):
    body = "\n".join(f'"é" \\ {n}' for n in range(6_000))
    repo.record("memory", "long", body)
    text = ""
    while len(text) < len(body):
        (record,) = local.call("read_records", ids=["long"], offset=len(text))["records"]
        text += record["body"]
        assert record.get("next_offset") == (len(text) if len(text) < len(body) else None)
    assert text == body


def test_a_missing_id_does_not_cost_the_others(local, repo):
    repo.record("memory", "retry-policy")
    answer = local.call("read_records", ids=["retry-polcy", "retry-policy"])
    assert len(answer["records"]) == 1 and "did you mean retry-policy?" in answer["errors"][0]


def test_a_skills_files_are_listed_and_read(local, repo):
    repo.record("skill", "release", description="When releasing.")
    repo.write(
        {".pathrule/skills/release/notes.md": "é" * 30_000, ".pathrule/skills/release/a.png": b"\x89\0"}
    )
    (skill,) = local.call("read_records", ids=["release"])["records"]
    assert skill["files"] == [{"path": "a.png", "size": 2}, {"path": "notes.md", "size": 60_000}]
    parts = [page["text"] for page in pages(local, "read_records", ids=["release"], file="notes.md")]
    assert len(parts) == 2 and "".join(parts) == "é" * 30_000
    assert "not text" in local.refusal("read_records", ids=["release"], file="a.png")
    assert "no supporting file" in local.refusal("read_records", ids=["release"], file="../../config.toml")


def test_a_much_linked_record_stays_small(local, repo):
    repo.record("memory", "hub")
    for n in range(60):
        repo.record("memory", f"spoke-{n}", "See [[hub]].")
    (hub,) = local.call("read_records", ids=["hub"])["records"]
    assert (len(hub["linked_from"]), hub["linked_from_left_out"]) == (50, 10)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse the name")
def test_a_file_name_that_is_not_unicode_does_not_end_the_server(local, repo):
    repo.record("skill", "release", description="When releasing.")
    repo.write({os.fsdecode(b".pathrule/skills/release/caf\xe9.md"): "x"})
    repo.write({os.fsdecode(b".pathrule/memories/th\xe9.md"): "Tea."})
    assert len(local.call("read_records", ids=["release"])["records"][0]["files"]) == 1
    assert "release" in local.call("get_context")
    assert local.call("get_tree") and local.list_resources() and local.get_prompt("release")
    assert local.call("search_records", query="tea") and local.call("get_activity")


@pytest.mark.parametrize(
    ("action", "verdict"),
    [
        ({"command": "rm gen/a.ts"}, "deny"),
        ({"path": "gen/a.ts", "operation": "delete"}, "deny"),
        ({"path": "gen/a.ts", "operation": "read"}, "pass"),
        ({"path": "gen/b.ts", "text": "TODO"}, "deny"),
        ({"path": "a.py", "text": "TODO"}, "warn"),
        ({"tool": "WebFetch"}, "ask"),
    ],
)
def test_check_action_gives_the_strictest_verdict_and_does_nothing(local, repo, action, verdict):
    repo.write({"gen/a.ts": ""})
    repo.record("rule", "done", checks=[{"forbid_text": "TODO"}])
    repo.record("rule", "gen", paths=["gen"], **PROTECT)
    repo.record("rule", "offline", enforcement="ask", checks=[{"forbid_tool": "Web*"}])
    assert local.call("check_action", **action)["verdict"] == verdict
    assert os.listdir(repo.root / "gen") == ["a.ts"]


def test_get_context_without_arguments_is_a_sessions_start(local, repo):
    repo.record("rule", "english", "Comments are in English.")
    repo.record("memory", "cents", "Whole cents.", paths=["billing"])
    repo.write({".pathrule/rules/broken.md": "---\nenforcment: strict\n---\nx"})
    local.call("log_activity", summary="Halfway through refunds.")
    text = local.call("get_context")
    assert all(part in text for part in ("in English", "billing (1)", "Halfway through", "broken.md:2"))
    assert "Whole cents" not in text and "Whole cents" in local.call("get_context", prompt="fix billing/a.py")


def test_a_cache_that_is_damaged_within_is_built_anew(local, repo):
    repo.record("memory", "note", "Retry twice.")
    damage_cache(repo)
    assert local.call("search_records", query="retry")["records"][0]["snippet"] == "Retry twice."
