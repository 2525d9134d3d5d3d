"""What only the files on disk can tell about a scope."""

from pathlib import Path

import pytest

from pathrule.records.reader import load_record
from tests.support.records import add, change, workspace_of


def loaded(repo, header, layer="team"):
    store = workspace_of(repo).store
    (shelf,) = (shelf for shelf in store.layer_folders if shelf.layer == layer)
    file = Path(shelf.file_for("rule", "x"))
    file.parent.mkdir(parents=True)
    file.write_text(f"---\n{header}\n---\n", "utf-8")
    return load_record(store.files()[0])


@pytest.mark.parametrize(
    ("header", "is_slip"),
    [
        ("paths: gen vendor", True),
        ("paths: [docs, gen not-yet]", True),
        ("paths:\n  - ./not-yet   /src/api", True),
        ("paths: src/*.ts vendor", True),
        ("paths: gen *.pb.go", True),
        ("paths: src/api vendor/**/*.go", True),
        ("exclude: gen vendor", True),
        ("paths: 'gen vendor'", False),
        ("paths: my docs", False),
        ("paths: my docs/not yet/*.md", False),
        ("paths: not yet", False),
        ("paths: src/**/Read Me", False),
        ("paths: a out/secret", False),
    ],
)
def test_names_apart_by_spaces_are_reported_when_the_files_say_so(repo, home, header, is_slip):
    repo.write(dict.fromkeys(["gen/a", "vendor/a", "src/api/a", "docs/a", "my docs/a"], ""))
    (home / "secret").touch()
    (repo.root / "out").symlink_to(home)
    record, problems = loaded(repo, header)
    assert any(" " in path for path in record.paths + record.exclude)
    assert ["read as one name" in problem.message for problem in problems] == [True] * is_slip


@pytest.mark.parametrize(("layer", "count"), [("personal", 1), ("global", 0)])
def test_one_repository_is_no_evidence_about_a_record_for_all(repo, layer, count):
    repo.write({"gen/a": ""})
    assert len(loaded(repo, "paths: gen vendor", layer)[1]) == count


def test_a_session_hears_of_it(repo, claude):
    repo.write({"gen/a": "", ".pathrule/rules/x.md": "---\npaths: gen vendor\n---\n"})
    assert "x.md:2: `gen vendor` is read as one name" in claude.start().notice


@pytest.mark.parametrize("layer", ["team", "personal"])
def test_the_full_path_of_a_folder_in_the_repository_is_refused(repo, layer):
    record, (problem,) = loaded(repo, f"paths: '{repo.root.as_posix()}/src'", layer)
    assert record is None and "this machine only" in problem.message


@pytest.mark.parametrize("kind", ["rule", "skill"])
def test_a_path_that_seems_to_be_several_is_saved_to_the_letter(repo, kind):
    workspace = workspace_of(repo)
    add(workspace, "X", kind, paths=["a/**/My Docs/**", "b/ c"])
    record, problems = load_record(workspace.store.files()[0])
    assert (record.paths, problems) == (("a/**/My Docs/**", "b/ c"), [])


@pytest.mark.parametrize("kind", ["rule", "skill"])
@pytest.mark.parametrize("others", [[], [f"services/number-{n}" for n in range(9)]], ids=["inline", "block"])
def test_our_own_writes_are_never_taken_for_names_apart_by_spaces(repo, kind, others):
    repo.write({"gen/a": ""})
    workspace = workspace_of(repo)
    add(workspace, "X", kind, paths=["gen two", *others], exclude=["gen two/gen old"])
    assert load_record(workspace.store.files()[0])[1] == []
    change(workspace, "x", paths=["gen three", *others], exclude=["gen four"])
    record, problems = load_record(workspace.store.files()[0])
    assert (record.paths[0], record.exclude, problems) == ("gen three", ("gen four",), [])
