import pytest

from pathrule.base.errors import UserError
from pathrule.operations.reading import list_records, show_record
from pathrule.operations.tree import record_tree
from tests.support.records import workspace_of


@pytest.fixture
def workspace(repo):
    repo.record("rule", "all", "See [[cents]] and [[gone]].", links={"depends_on": ["web"]})
    repo.record("memory", "cents", paths=["svc/pay/core", "svc/tax"], tags=["Money"])
    repo.record("memory", "old", paths=["svc"], status="deprecated")
    repo.record("memory", "loose", paths=[])
    repo.record("rule", "web", paths=["web/*.ts"])
    repo.write({".pathrule/rules/torn.md": "---\n"})
    return workspace_of(repo)


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({}, ["all", "cents", "loose", "web"]),
        ({"types": ["rule"]}, ["all", "web"]),
        ({"path": "svc"}, ["all", "cents"]),
        ({"path": "web/a.py"}, ["all"]),
        ({"path": "{svc,web}"}, ["all", "cents", "web"]),
        ({"tags": ["money"]}, ["cents"]),
        ({"statuses": ["deprecated"]}, ["old"]),
        ({"types": ["rule", "memory"], "statuses": ["all"]}, ["all", "cents", "loose", "old", "web"]),
        ({"offset": 1, "limit": 2}, ["cents", "loose"]),
    ],
)
def test_listing(workspace, filters, ids):
    found = list_records(workspace, **filters)
    assert [record.id for record in found.records] == ids
    assert found.notices[0].startswith(".pathrule/rules/torn.md:1: ")


def test_links_are_shown_both_ways(workspace):
    links = [(link.relation, link.id, link.title) for link in show_record(workspace, "all").links]
    assert links == [("depends_on", "web", "web"), ("mentions", "cents", "cents"), ("mentions", "gone", None)]
    assert [(link.relation, link.id) for link in show_record(workspace, "web").linked_from] == [
        ("depends_on", "all")
    ]


@pytest.mark.parametrize(("record_id", "cause"), [("cent", "did you mean cents"), ("torn", "never closed")])
def test_a_record_that_cannot_be_shown_says_why(workspace, record_id, cause):
    with pytest.raises(UserError, match=cause):
        show_record(workspace, record_id)


def test_the_tree_counts_each_record_once(workspace):
    tree = record_tree(workspace)
    assert [(node.path, node.depth, node.here.memories, node.total.memories) for node in tree.nodes] == [
        (".", 0, 0, 1),
        ("svc", 1, 0, 1),
        ("svc/pay/core", 2, 1, 1),
        ("svc/tax", 2, 1, 1),
        ("web/*.ts", 1, 0, 0),
    ]
    assert tree.without_path.memories == 1
    assert [node.path for node in record_tree(workspace, "svc", depth=0).nodes] == ["svc"]
