import json

import pytest

from pathrule.base.errors import UserError
from pathrule.importing.stores import read_store
from tests.support.cli import pathrule
from tests.support.stores import bring_in, saved


def entity(name, *observations, kind="service"):
    return {"type": "entity", "name": name, "entityType": kind, "observations": list(observations)}


def relation(source, name, target):
    return {"type": "relation", "from": source, "to": target, "relationType": name}


def jsonl(*rows):
    return "\n".join(row if isinstance(row, str) else json.dumps(row, ensure_ascii=False) for row in rows)


GRAPH = jsonl(
    relation("Billing API", "depends on", "Café DB"),
    entity("Billing API", "Amounts are cents", "Retries:\nthree"),
    entity("Café DB", kind="database"),
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_entities_become_memories_and_relations_links(repo, encoding):
    repo.write({"memory.jsonl": GRAPH.replace("\n", "\r\n").encode(encoding)})
    records, notes = bring_in(repo, "memory.jsonl")
    billing = records["billing-api"].record
    assert (billing.title, billing.body) == ("Billing API", "- Amounts are cents\n- Retries:\n  three")
    assert (billing.paths, billing.tags, billing.links) == ((), ("service",), {"depends on": ("cafe-db",)})
    assert records["cafe-db"].record.body == "Café DB (database)"
    assert bool(notes) == (encoding == "cp1252")


def test_a_damaged_graph_loses_only_its_damaged_lines(repo):
    rows = [
        entity("A", "one\u2028line"),
        '{"type":"ent',
        entity("A", "two"),
        [],
        relation("B", "uses", "Gone"),
    ]
    repo.write({"memory.json": jsonl(*rows)})
    records, notes = bring_in(repo, "memory.json")
    assert records["a"].record.body == "- one\u2028line\n- two"
    assert records["b"].record.links == {"uses": ("gone",)}
    places = ["guessed memory.json:3", "guessed memory.json:5", "guessed memory.json:5"]
    places += ["skipped memory.json:2", "skipped memory.json:4"]
    assert sorted(" ".join(note.split()[:2]) for note in notes) == places


def test_names_that_give_one_id_stay_apart_and_keep_their_ids(repo):
    repo.record("memory", "c", "Unrelated.")
    repo.write(
        {"memory.jsonl": jsonl(entity("C++", "x"), entity("C#", "y"), relation("C++", "inspired", "C#"))}
    )
    records, _ = bring_in(repo, "memory.jsonl")
    assert (records["c-2"].record.links, records["c-3"].record.title) == ({"inspired": ("c-3",)}, "C#")
    repo.write({"memory.jsonl": jsonl(entity("C", "z"), entity("C#", "y"))})
    again = read_store(repo.root / "memory.jsonl", repo.root)
    assert [draft.record.id for draft in again.drafts] == ["c-4", "c-3"]


def test_the_result_of_read_graph_is_a_store_too(repo):
    graph = {"entities": [{"name": "../../A", "observations": ["x"], "seen": 3}], "relations": []}
    repo.write({"graph.json": json.dumps(graph, indent=2)})
    records, _ = bring_in(repo, "graph.json")
    assert (records["a"].record.title, records["a"].extra) == ("../../A", {"seen": 3})


def test_lines_that_were_gathered_into_an_array_are_a_store_too(repo):
    repo.write({"graph.json": json.dumps([entity("A", "x"), entity("B", "y")], indent=2)})
    assert list(bring_in(repo, "graph.json")[0]) == ["a", "b"]


def test_memory_mcp_is_found_in_its_folder_outside_the_repository(repo, home):
    times = {"created_at": "2026-01-02T03:04:05Z", "updated_at": "2026-02-02T03:04:05Z"}
    entries = [
        {"key": "deploy/day", "content": "Never on Fridays.", "tags": ["ops"], **times},
        {"content": "?"},
    ]
    (home / ".memory-mcp").mkdir()
    (home / ".memory-mcp/store.json").write_text(
        json.dumps({"version": 1, "entries": entries}, indent=2), "utf-8"
    )
    records, notes = bring_in(repo, home / ".memory-mcp")
    record = records["deploy-day"].record
    assert (record.body, record.tags, record.paths) == ("Never on Fridays.", ("ops",), ())
    assert records["deploy-day"].extra == times
    assert record.sources[0]["resource"] == "external:store.json"
    assert len(notes) == 1 and "entry 2 has no key" in notes[0]


def test_bad_lines_of_an_export_are_reported_and_spare_the_others(repo):
    good = {"format": "pathrule/1", "id": "good", "type": "memory", "body": "Kept."}
    deep = json.loads("[" * 600 + "]" * 600)
    faults = [
        {"format": "pathrule/2"},
        {"type": "poem"},
        {"paths": ["../out"]},
        {"type": "skill", "files": [{"path": "a", "encoding": "base64", "content": "!"}]},
        {"body": "\ud800"},
        {"tags": deep},
        {"extra": {"a": deep}},
    ]
    repo.write({"all.jsonl": "\n".join(json.dumps(good | fault) for fault in [*faults, {}])})
    records, notes = bring_in(repo, "all.jsonl")
    assert list(records) == ["good"] and records["good"].record.paths == ()
    assert sorted(note.split()[1] for note in notes) == [f"all.jsonl:{n + 1}" for n in range(len(faults))]


def test_a_committed_export_cannot_add_to_other_repositories(repo):
    repo.write({"all.jsonl": jsonl({"format": "pathrule/1", "id": "a", "type": "rule", "layer": "global"})})
    assert read_store(repo.root / "all.jsonl", repo.root).drafts[0].record.layer == "global"
    repo.commit()
    read_files = read_store(repo.root / "all.jsonl", repo.root)
    assert read_files.drafts[0].record.layer == "personal" and "committed" in read_files.notes[0].reason


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("package.json", '{"name": "x"}'),
        ("a.jsonl", "1\n2"),
        (".cursorrules", "{be} brief"),
        ("a.md", "# A"),
        ("a", b"\0"),
    ],
)
def test_other_files_are_no_store(repo, name, content):
    repo.write({name: content})
    assert read_store(repo.root / name, repo.root) is None


def test_broken_json_is_refused_with_its_line(repo):
    repo.write({"store.json": '{\n"version": 1,\n"entries": [,]\n}'})
    with pytest.raises(UserError, match=r"store\.json cannot be imported: line 3 is not valid JSON"):
        read_store(repo.root / "store.json", repo.root)


def test_a_link_out_of_the_repository_is_not_followed(repo, home):
    (home / "memory.jsonl").write_text(GRAPH, "utf-8")
    (repo.root / "memory.jsonl").symlink_to(home / "memory.jsonl")
    with pytest.raises(UserError, match="link out of the repository"):
        read_store(repo.root / "memory.jsonl", repo.root)


def test_a_changed_store_updates_its_records_and_other_imports_leave_them(repo):
    repo.write({"memory.jsonl": GRAPH})
    before, _ = bring_in(repo, "memory.jsonl")
    repo.write({"memory.jsonl": GRAPH.replace("are cents", "are euros")})
    pathrule(repo.root, "import")
    assert saved(repo) == before
    after, _ = bring_in(repo, "memory.jsonl")
    assert after.keys() == before.keys() and "are euros" in after["billing-api"].record.body
