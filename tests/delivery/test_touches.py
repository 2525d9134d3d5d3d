from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.claude import Claude

PAY = "services/billing/pay.py"


@pytest.fixture(autouse=True)
def cents(repo):
    repo.write({PAY: "total = 1\n", "web/app.ts": ""})
    return repo.record("memory", "cents", "ZQCENTS", paths=["services/billing"], exclude=["*.md"])


def test_the_first_touch_delivers_and_no_other(claude):
    for path in ("web/app.ts", "services/billing-old/a.py", "services/billing/notes.md", "services"):
        assert claude.read(path).text == ""
    assert "[pathrule] memory cents (services/billing except *.md)\nZQCENTS" in claude.read(PAY).context
    assert claude.read(PAY).text == ""


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Write", {"file_path": "services/billing/new/deep.py", "content": ""}),
        ("Edit", {"file_path": PAY, "old_string": "1", "new_string": "2"}),
        ("NotebookEdit", {"notebook_path": "services/billing/n.ipynb", "new_source": "1"}),
        ("Grep", {"pattern": "x", "path": "services/billing"}),
        ("Glob", {"pattern": "services/billing/**/*.py"}),
        ("Bash", {"command": f"cat web/app.ts {PAY} | head"}),
        ("Bash", {"command": "cd services && grep -rn total billing"}),
        ("Bash", {"command": f"git diff -- {PAY}"}),
        ("Monitor", {"command": "cd services/billing && pytest"}),
    ],
)
def test_every_tool_touches(claude, tool, arguments):
    assert "ZQCENTS" in claude.before(tool, **arguments).context


def test_a_path_reached_through_a_link_is_touched(repo, claude):
    (repo.root / "money").symlink_to("services/billing")
    assert "ZQCENTS" in claude.read("money/pay.py").context


def test_a_repository_reached_through_a_link_is_the_same_one(repo, tmp_path):
    (tmp_path / "alias").symlink_to(repo.root)
    claude = Claude(repo, cwd=str(tmp_path / "alias"))
    assert "ZQCENTS" in claude.before("Read", file_path=str(tmp_path / "alias" / PAY)).context
    assert claude.read(PAY).text == ""


def test_urgent_rules_come_first_then_the_nearest_scope_whatever_the_type(repo, claude):
    repo.record("memory", "a-urgent", "ZQ4", paths=["services"], priority="high")
    repo.record("memory", "b-far", "ZQ5", paths=["services"])
    repo.record("memory", "z-near", "ZQ2", paths=[PAY])
    repo.record("rule", "a-low", "ZQ3", paths=[PAY], priority="low")
    repo.record("rule", "z-rule", "ZQ1", paths=["*.py"], priority="high")
    text = claude.read(PAY).context
    assert sorted(range(1, 6), key=lambda n: text.index(f"ZQ{n}")) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("command", ["ls web", "rg -n x web", "ls web/*.ts", "cd web && make"])
def test_a_look_is_cheap_and_names_each_record_once(repo, claude, command):
    repo.record("memory", "short", "ZQSHORT", paths=["web"], priority="high")
    for n in range(6):
        repo.record("rule", f"long-{n}", "A long explanation. " * 45 + f"ZQEND{n}", paths=["web"])
    first = claude.plan(command).context
    assert len(first) <= 1000 and "ZQSHORT" in first and "explanation" not in first
    assert all(f"long-{n}" in first for n in range(6))
    assert "No room" not in claude.plan(command).context
    assert "ZQEND5" in claude.read("web/app.ts").context


def test_a_file_that_is_read_beside_a_look_brings_its_text(repo, claude):
    repo.record("rule", "long", "A long explanation. " * 100 + "ZQEND", paths=["web"])
    text = claude.plan("ls services/billing && cat web/app.ts").context
    assert "ZQEND" in text and "ZQCENTS" in text


def test_parallel_calls_deliver_once(repo):
    claude = Claude(repo, processes=True)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: claude.read(PAY), range(8)))
    assert sum("ZQCENTS" in heard.context for heard in answers) == 1


def test_each_version_arrives_once_even_an_earlier_one(repo, claude, cents):
    first = cents.read_bytes()
    claude.read(PAY)
    cents.write_bytes(first.replace(b"ZQCENTS", b"ZQMILLS"))
    assert "ZQMILLS" in claude.read(PAY).context
    cents.write_bytes(first)
    assert "ZQCENTS" in claude.read(PAY).context


def test_a_removed_record_is_withdrawn_in_one_line_once(claude, cents):
    claude.read(PAY)
    cents.unlink()
    assert claude.read("web/app.ts").context == "[pathrule] Withdrawn, and no longer in force: cents"
    assert claude.read(PAY).text == ""


def test_a_superseded_record_is_withdrawn_with_what_replaced_it_and_when(repo, claude):
    claude.read(PAY)
    repo.record("memory", "cents", "ZQCENTS", paths=["services/billing"], status="deprecated")
    made = {"by": "someone", "at": "2026-03-04T10:00:00Z"}
    repo.record(
        "memory", "mills", "ZQMILLS", paths=["services/billing"], supersedes=["cents"], generated=made
    )
    text = claude.read(PAY).context
    assert "cents (replaced by mills on 2026-03-04)" in text and "ZQMILLS" in text


def test_an_expired_record_comes_with_a_warning(repo, claude):
    repo.record("memory", "old", paths=["web"], stale_after="2020-01-02T00:00:00Z")
    assert "expired on 2020-01-02" in claude.read("web/app.ts").context


def test_a_worktree_is_named_for_the_mcp_tools_and_repeats_nothing(repo, claude):
    repo.commit()
    claude.read(PAY)
    repo.git("worktree", "add", "-q", "trees/topic")
    claude.fields["cwd"] = str(repo.root / "trees/topic")
    text = claude.read(f"trees/topic/{PAY}").context
    assert f'root="{repo.root}/trees/topic"' in text and "ZQCENTS" not in text


def test_personal_records_add_to_the_teams(repo, claude, home):
    repo.write({".pathrule/config.toml": 'format = 1\nworkspace_id = "abc123"\n'})
    claude.read("web/app.ts")
    for folder, mark in (("personal/abc123", "ZQMINE"), ("global", "ZQALWAYS"), ("personal/else", "ZQNO")):
        file = home / ".local/share/pathrule" / folder / "memories" / f"{mark}.md"
        file.parent.mkdir(parents=True)
        file.write_text(f"---\npaths: [services]\n---\n{mark}\n", "utf-8")
    text = claude.read(PAY).context
    assert "ZQMINE" in text and "ZQALWAYS" in text and "ZQCENTS" in text and "ZQNO" not in text
