import os
import shutil
import time

import pytest

from pathrule.base.stamps import TICK_NS
from pathrule.clients.companions.generated import BEGIN, END, MARKER
from pathrule.operations.companions import carry_out, plan_for, refresh
from tests.support.cli import pathrule
from tests.support.repo import PROTECT, Repo

CONFIG = ".pathrule/config.toml"
RULE = ".windsurf/rules/pathrule-rule-money.md"
ALL = ("--add", "cursor", "--add", "copilot", "--add", "agents")


@pytest.fixture(autouse=True)
def store(repo):
    repo.write({CONFIG: '# ours\nformat = 1\nworkspace_id = "w"\nclients = ["windsurf"]\n\n[budgets]\n'})
    repo.record("rule", "money", "Use cents.", paths=["billing"], **PROTECT)
    repo.record("memory", "stack", "We use Postgres.")


def outside_the_store(repo):
    files = (path for path in repo.root.rglob("*") if path.is_file())
    named = {path.relative_to(repo.root).as_posix(): path for path in files}
    return {
        name: path.read_bytes()
        for name, path in named.items()
        if not name.startswith((".git/", ".pathrule/"))
    }


def changed(outcome):
    return {change["path"]: change["action"] for change in outcome.json["changes"]}


def test_windsurf_gets_a_guide_and_one_file_a_record(repo):
    repo.record("skill", "release", "SECRET STEPS", description="Cut a release.")
    pathrule(repo.root, "sync")
    names = ["guide", "memory-stack", "rule-money", "skill-release"]
    assert sorted(outside_the_store(repo)) == [f".windsurf/rules/pathrule-{name}.md" for name in names]
    assert repo.read(RULE) == (
        f'---\ntrigger: glob\nglobs:\n  - "billing"\n  - "billing/**"\n---\n{MARKER}\n\n'
        "## Rule money\n\nApplies to `billing`. Enforcement: strict.\n\nUse cents.\n"
    )
    assert "get_context" in repo.read(".windsurf/rules/pathrule-guide.md")
    skill = repo.read(".windsurf/rules/pathrule-skill-release.md")
    assert (
        "Cut a release." in skill and ".pathrule/skills/release/SKILL.md" in skill and "SECRET" not in skill
    )


def test_only_stable_team_records_are_written(repo):
    repo.record("rule", "proposed", "HIDDEN", status="draft")
    repo.record("memory", "former", "HIDDEN", status="deprecated")
    for layer in ("personal", "global"):
        pathrule(
            repo.root, "add", "memory", f"My {layer}", "--body", f"HIDDEN {layer} habit", "--layer", layer
        )
    pathrule(repo.root, "sync", *ALL)
    assert not [name for name, data in outside_the_store(repo).items() if b"HIDDEN" in data]


def test_files_move_to_devins_folder_once_the_repository_has_it(repo):
    pathrule(repo.root, "sync")
    repo.write({".devin/rules/mine.md": "Mine."})
    pathrule(repo.root, "sync")
    assert "Use cents." in repo.read(".devin/rules/pathrule-rule-money.md")
    assert not (repo.root / ".windsurf").exists()


def test_one_folder_under_both_names_keeps_its_files(repo):
    (repo.root / ".windsurf/rules").mkdir(parents=True)
    (repo.root / ".devin").symlink_to(".windsurf")
    pathrule(repo.root, "sync")
    pathrule(repo.root, "sync", "--check")
    assert "Use cents." in repo.read(RULE)


def test_the_choice_is_remembered_and_can_be_taken_back(repo):
    repo.write({"AGENTS.md": "# Ours\n", ".cursor/rules/mine.mdc": "Mine."})
    pathrule(repo.root, "sync")
    before = outside_the_store(repo)
    pathrule(repo.root, "sync", *ALL)
    assert pathrule(repo.root, "sync", "--json").json["companions"] == [
        "windsurf",
        "cursor",
        "copilot",
        "agents",
    ]
    assert repo.read(CONFIG).startswith("# ours\n")
    pathrule(repo.root, "sync", *(word.replace("add", "remove") for word in ALL))
    assert outside_the_store(repo) == before
    assert not (repo.root / ".github").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--add", "vim"], "choose from windsurf, cursor"),
        (["--remove", "windsurf"], "uninstall --client windsurf"),
        (["--add", "cursor", "--remove", "cursor"], "choose one"),
        (["--check", "--add", "cursor"], "--dry-run"),
    ],
)
def test_a_bad_request_changes_nothing(repo, arguments, said):
    assert said in pathrule(repo.root, "sync", *arguments, code=2).err
    assert not outside_the_store(repo)


def test_check_finds_each_kind_of_drift_and_changes_nothing(repo):
    repo.record("memory", "gone")
    pathrule(repo.root, "sync")
    (repo.root / ".pathrule/memories/gone.md").unlink()
    repo.record("memory", "new")
    repo.write({RULE: repo.read(RULE) + "By hand.\n"})
    before = outside_the_store(repo)
    assert changed(pathrule(repo.root, "sync", "--check", "--json", code=1)) == {
        ".windsurf/rules/pathrule-memory-gone.md": "removed",
        ".windsurf/rules/pathrule-memory-new.md": "created",
        RULE: "updated",
    }
    assert "-By hand." in pathrule(repo.root, "sync", "--dry-run", "--add", "cursor").out
    assert outside_the_store(repo) == before and "cursor" not in repo.read(CONFIG)
    pathrule(repo.root, "sync")
    pathrule(repo.root, "sync", "--check")


def test_a_crlf_clone_elsewhere_has_no_drift_and_makes_the_same_bytes(repo, tmp_path):
    repo.record("memory", "Café Notes", "Line.\n\n" * 4000, paths=["Src/Ünï"], stale_after="2020-01-01")
    pathrule(repo.root, "sync", *ALL)
    repo.commit()
    repo.git("clone", "-q", "-c", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert "\r\n" in clone.read(RULE)
    pathrule(clone.root, "sync", "--check")
    for name in outside_the_store(clone):
        (clone.root / name).unlink()
    pathrule(clone.root, "sync")
    assert outside_the_store(clone) == outside_the_store(repo)


def test_two_branches_that_each_add_a_record_merge_without_drift(repo):
    pathrule(repo.root, "sync", "--add", "cursor")
    repo.commit()
    for branch, body in (("a", "Deploys go out on Mondays."), ("b", "Logs are JSON.")):
        repo.git("switch", "-qc", branch, "main")
        pathrule(repo.root, "add", "memory", branch, "--body", body)
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "a")
    pathrule(repo.root, "sync", "--check")


def test_records_with_one_id_or_like_names_each_get_a_file(repo):
    names = [
        "a b",
        "a_b",
        "a-b",
        "a.b",
        "a-b.part2",
        "x" * 200,
        "x" * 201,
        "deep/a-b",
        "other/a-b",
        "規則",
        "規約",
    ]
    repo.write({f".pathrule/rules/{name}.md": f"Body {number}." for number, name in enumerate(names)})
    pathrule(repo.root, "sync")
    files = outside_the_store(repo)
    assert len(files) == len(names) + 3 and all(name.isascii() and len(name) < 150 for name in files)


@pytest.mark.parametrize("kind", ["file", "link", "folder"])
def test_a_users_file_with_our_name_stays_and_the_rule_still_arrives(repo, kind):
    mine = {
        ".windsurf/rules/pathrule-memory-mine.md": "Mine.",
        ".windsurf/rules/copy.md": MARKER,
        "to.md": MARKER,
    }
    repo.write(mine | {"file": {RULE: "Mine."}, "folder": {f"{RULE}/x": "Mine."}, "link": {}}[kind])
    if kind == "link":
        (repo.root / RULE).symlink_to("../../to.md")
    before = outside_the_store(repo)
    assert "is not pathrule's" in pathrule(repo.root, "sync").err
    assert "Use cents." in repo.read(RULE.replace(".md", ".generated.md"))
    pathrule(repo.root, "sync", "--check")
    carry_out(plan_for(str(repo.root), []), dry_run=False)
    assert outside_the_store(repo) == before


@pytest.mark.parametrize("link", [".windsurf", ".windsurf/rules", "AGENTS.md"])
@pytest.mark.parametrize("target", ["../elsewhere", ".git/hooks", ".pathrule/rules"])
def test_nothing_is_written_through_a_link_out_of_the_work_tree_or_into_the_store(repo, link, target):
    folder = (repo.root / target).resolve()
    folder.mkdir(exist_ok=True)
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(folder / "x.md" if link == "AGENTS.md" else folder)
    repo.write({CONFIG: 'companions = ["windsurf", "agents"]\n'})
    before = sorted(os.listdir(folder))
    assert "Remove the link" in pathrule(repo.root, "sync", code=2).err
    assert "Remove the link" in refresh(str(repo.root))[0]
    assert sorted(os.listdir(folder)) == before


def test_agents_md_may_be_a_link_within_the_repository(repo):
    repo.write({"CLAUDE.md": "# Ours\n"})
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    pathrule(repo.root, "sync", "--add", "agents")
    assert (repo.root / "AGENTS.md").is_symlink() and "Use cents." in repo.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f"Ours\n{BEGIN}\nOurs too\n".encode(), "AGENTS.md:2: pathrule's markers"),
        (f"{END}\nOurs\n{BEGIN}\n".encode(), "AGENTS.md:1: pathrule's markers"),
        ("Ours".encode("utf-16"), "UTF-8"),
        (b"CLAUDE.md", "core.symlinks"),
    ],
)
def test_an_agents_file_that_cannot_safely_be_edited_is_refused(repo, content, said):
    repo.write({"AGENTS.md": content, "CLAUDE.md": "Ours"})
    before = outside_the_store(repo)
    assert said in pathrule(repo.root, "sync", "--add", "agents", code=2).err
    assert outside_the_store(repo) == before and "agents" not in repo.read(CONFIG)


@pytest.mark.parametrize("config", ["<<<<<<< HEAD\n", 'companions = ["cursr"]\n', "format = 2\n"])
def test_a_faulty_or_newer_config_removes_nothing(repo, config):
    pathrule(repo.root, "sync", "--add", "cursor")
    before = outside_the_store(repo)
    repo.write({CONFIG: config})
    assert pathrule(repo.root, "sync", code=None).err
    refresh(str(repo.root))
    assert outside_the_store(repo) == before


def test_every_write_refreshes_the_companions(repo):
    file = repo.root / ".windsurf/rules/pathrule-memory-logs.md"
    pathrule(repo.root, "add", "memory", "Logs", "--body", "Logs are JSON.")
    assert "Logs are JSON." in file.read_text("utf-8")
    pathrule(repo.root, "remove", "logs")
    assert not file.exists()
    pathrule(repo.root, "restore", "logs")
    pathrule(repo.root, "sync", "--check")


def test_refresh_rewrites_only_what_changed_and_misses_nothing(repo):
    def settle():
        time.sleep(3 * TICK_NS / 1e9)
        assert refresh(str(repo.root)) == []

    settle()
    settle()
    stack = repo.root / ".windsurf/rules/pathrule-memory-stack.md"
    untouched = stack.stat().st_ino
    for disturb in (
        lambda: repo.record("rule", "money", "Use whole cents.", paths=["shop"]),
        lambda: repo.write({RULE: repo.read(RULE).replace("cents", "euros")}),
        (repo.root / RULE).unlink,
        lambda: repo.record("rule", "money", status="draft"),
    ):
        disturb()
        settle()
        pathrule(repo.root, "sync", "--check")
        settle()
    assert stack.stat().st_ino == untouched


def test_refresh_only_hints_where_it_cannot_write(repo, home, monkeypatch):
    repo.write({".windsurf": "a file"})
    assert ".windsurf/rules cannot be listed" in refresh(str(repo.root))[0]
    (repo.root / ".windsurf").unlink()
    shutil.rmtree(home / ".cache", ignore_errors=True)
    (home / ".cache").write_bytes(b"")
    monkeypatch.setenv("TMPDIR", str(home / ".cache"))
    assert refresh(str(repo.root)) == []
    assert "Use cents." in repo.read(RULE)


def test_refresh_on_a_full_disk_leaves_the_old_files_whole(repo):
    pytest.importorskip("resource")
    pathrule(repo.root, "sync")
    before = outside_the_store(repo)
    repo.record("rule", "money", "Use whole cents. " * 100)
    script = (
        "import resource, sys; from pathrule.operations.companions import refresh;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); print(refresh(sys.argv[1]))"
    )
    assert "out of date" in repo.run("python", "-B", "-c", script, str(repo.root))
    assert outside_the_store(repo) == before
