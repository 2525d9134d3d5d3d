import pytest

from tests.support.cli import pathrule


@pytest.fixture
def root(repo):
    repo.record(
        "rule", "backoff", "Use\n\x1b[2Jjitter.", title="Retry policy", paths=["src/api"], supersedes=["old"]
    )
    repo.record("memory", "old", "Retry for ever.", title="No limit", status="deprecated")
    repo.record("memory", "button", "Show a retry button.", paths=["web"])
    repo.write({"src/api/a.py": ""})
    return repo.root


def test_a_page_is_printed_inert_and_says_how_to_go_on(root):
    assert pathrule(root, "search", "retry", "policies", "--limit", 1).out.splitlines() == [
        "backoff: Retry policy (rule; src/api)",
        "    Use \\x1b[2Jjitter.",
        "",
        "There are more: add --offset 1",
    ]


def test_a_deprecated_record_comes_on_request_and_names_its_successor(root):
    hidden = pathrule(root, "search", "ever")
    assert hidden.out == "No record matches.\n"
    assert "deprecated" in hidden.err
    shown = pathrule(root, "search", "ever", "--status", "all").out
    assert shown.startswith("old: No limit (memory; .; deprecated; superseded by backoff)\n")


def test_a_path_is_read_from_the_working_folder(root):
    found = pathrule(root / "src", "search", "retry", "--path", "api", "--json").json
    assert [record["id"] for record in found["records"]] == ["backoff"]


def test_a_bad_filter_is_the_users_error(root):
    assert "memory, rule or skill" in pathrule(root, "search", "retry", "--type", "note", code=2).err
