import pytest

from pathrule.importing.stores import read_store
from pathrule.records.model import Signoff
from tests.support.stores import bring_in

ORDERS = """---
type: BigQuery Table
title: Orders
description: One row an order.
resource: https://example.com/orders
tags: [sales]
status: draft
stale_after: 2030-01-31
generated: { by: agent/1, at: 2026-05-28T14:30:00Z }
verified: { by: "human:ann", at: 2026-06-01T09:00:00Z }
sources:
  - { id: s, resource: https://example.com/s, usage_count: 5, usage_window: { from: 2026-06-01 } }
---

Joined with [customers](/tables/customers.md#key) and [the same](./customers.md), not [this](/gone.md).
"""
MCP_MEMORY = """---
type: Agent Memory
title: Coding Style
key: user/coding_style
namespace: work
tags:
- style
status: stable
generated:
  by: mcp-memory/0.2.0
  at: '2026-03-01T10:00:00Z'
created_at: '2026-03-01T10:00:00Z'
---

Tabs.
"""
COFFEE = """---
title: Coffee Brewing
type: note
permalink: drinks/coffee-brewing
tags: coffee, kitchen
---
- [method] Pour over is cleaner #brewing (at home)
- [x] a task, issue #12
- requires [[Burr Grinder]] (always)
- "pairs well with" [[Cake]]

See [[tools/grinder#Care|care]], but not `[[Burr Grinder]]`.
"""


def test_an_open_knowledge_format_bundle_keeps_every_field(repo):
    repo.write(
        {
            "kb/index.md": '---\nokf_version: "0.2"\n---\n* [Orders](tables/orders.md)',
            "kb/log.md": "---\ntype: Log\n---\n## 2026-05-22\n* Created",
            "kb/tables/orders.md": ORDERS,
            "kb/tables/customers.md": "---\ntype: Table\n---\nPeople.",
            "kb/references/check.py": "pass",
        }
    )
    records, notes = bring_in(repo, "kb")
    assert list(records) == ["customers", "orders"]
    orders, extra = records["orders"].record, records["orders"].extra
    assert (orders.paths, orders.status, orders.stale_after) == ((), "draft", "2030-01-31T00:00:00Z")
    assert (orders.tags, orders.description) == (("sales", "BigQuery Table"), "One row an order.")
    assert orders.generated == Signoff("agent/1", "2026-05-28T14:30:00Z")
    assert orders.verified == (Signoff("human:ann", "2026-06-01T09:00:00Z"),)
    assert [source["resource"] for source in orders.sources] == [
        "https://example.com/s",
        "kb/tables/orders.md",
    ]
    assert orders.links == {"related": ("customers",)} and orders.body in ORDERS
    assert extra["resource"] == "https://example.com/orders"
    assert extra["original_sources_field"][0]["usage_window"] == {"from": "2026-06-01"}
    assert [note.split()[1] for note in notes] == ["kb/index.md:0", "kb/log.md:0", "kb/references/check.py:0"]


def test_mcp_memory_keeps_its_key_and_namespace(repo):
    repo.write({"memory/work/user/coding_style.md": MCP_MEMORY, "memory/work/index.md": "# Work"})
    records, _ = bring_in(repo, "memory")
    (style,) = records.values()
    assert (style.record.id, style.record.body) == ("coding-style", "Tabs.")
    assert style.extra == {
        "key": "user/coding_style",
        "namespace": "work",
        "created_at": "2026-03-01T10:00:00Z",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_basic_memory_relations_become_links(repo, encoding):
    coffee = COFFEE.replace("\n", "\r\n").encode(encoding)
    repo.write(
        {"bm/Coffee Brewing.MD": coffee, "bm/tools/grinder.md": "---\nTitle: Burr Grinder\n---\nClean it."}
    )
    records, notes = bring_in(repo, "bm")
    record = records["coffee-brewing"].record
    assert record.links == {"requires": ("burr-grinder",), "pairs well with": ("cake",)}
    assert record.tags == ("coffee", "kitchen", "brewing")
    assert "- [method] Pour over is cleaner #brewing (at home)" in record.body
    assert "- requires [[burr-grinder|Burr Grinder]] (always)" in record.body
    assert record.body.endswith("See [[burr-grinder|care]], but not `[[Burr Grinder]]`.")
    assert len(notes) == 1 and "'Cake', which is not in the store" in notes[0]


def test_plain_notes_have_a_path_only_where_they_name_one(repo):
    repo.write(
        {
            "notes/index.md": "# Start here\nWelcome.",
            "notes/a/setup.md": "No heading.",
            "notes/b/setup.md": "---\npaths: src/api\nstatus: done\npriority: 3\nfiles: [x]\n---\nScoped.",
            "notes/out.md": "---\npaths: [src]\nexclude: [../x]\n---\nOutside.",
            "notes/odd.md": "---\njust a ruler\n---\nText.",
        }
    )
    records, notes = bring_in(repo, "notes")
    scopes = {name: each.record.paths for name, each in records.items()}
    assert scopes == {"start-here": (), "setup": (), "setup-2": ("src/api",), "out": (), "odd": ()}
    kept = {"original_status_field": "done", "original_priority_field": 3, "original_files_field": ["x"]}
    assert records["setup-2"].extra == kept
    assert "just a ruler" in records["odd"].record.body
    assert sorted(note.split(":")[0] for note in notes) == [
        f"guessed notes/{name}.md" for name in ("b/setup", "b/setup", "odd", "out")
    ]


def test_all_that_is_left_out_is_reported(repo, home):
    (home / "private.md").write_text("Private.", "utf-8")
    files = {"a.md": "A.", "empty.md": "", "binary.md": b"\0\1\2\3" * 9 + b"\0", "big.md": "x" * 2**20 + "x"}
    repo.write({f"notes/{name}": content for name, content in {**files, ".trash/b.md": "B."}.items()})
    (repo.root / "notes/link.md").symlink_to(home / "private.md")
    (repo.root / "notes/loop").symlink_to(repo.root / "notes")
    records, notes = bring_in(repo, "notes")
    assert list(records) == ["a"]
    left_out = (".trash", "big.md", "binary.md", "empty.md", "link.md", "loop")
    assert sorted(note.split(":")[0] for note in notes) == [f"skipped notes/{name}" for name in left_out]


@pytest.mark.parametrize("path", [".", "src"])
def test_the_repository_and_its_code_are_no_store(repo, path):
    repo.write({"README.md": "# A", "src/a.py": ""})
    assert read_store(repo.root / path, repo.root) is None
