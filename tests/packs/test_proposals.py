import json
import os
import subprocess

import pytest

from pathrule.base.errors import UserError
from pathrule.packs import proposals
from pathrule.packs.fetching.source import PackSource
from pathrule.workspace import Workspace
from tests.support.cli import pathrule
from tests.support.packs import contents, manifest, pack, page, refusal
from tests.support.repo import PROTECT, Repo
from tests.support.stores import saved, set_up

BODY = "One.\n\nTwo.\n\nThree."
RULE = ".pathrule/rules/api.md"


@pytest.fixture
def house(repo, tmp_path):
    """A pack beside the repository."""
    set_up(repo)
    folder = Repo(tmp_path.resolve() / "house")
    folder.write(
        {
            "README.md": "# Our pack",
            "rules/api.md": page(BODY, paths=["api"], **PROTECT),
            "memories/why.md": page("See [[api]].", links={"explains": ["api"]}),
            "skills/ship/SKILL.md": page(description="Ship it.", license="MIT"),
            "skills/ship/run.sh": "one\n",
            "skills/ship/logo.png": b"\0\1",
        }
    )
    (folder.root / "skills/ship/run.sh").chmod(0o755)
    return folder


@pytest.fixture
def added(repo, house):
    pack(repo, "add", house.root)
    return house


def retype(repo, name, old, new):
    assert old in repo.read(name)
    repo.write({name: repo.read(name).replace(old, new)})


def test_a_pack_is_copied_in_and_enforced(repo, house, claude):
    assert pack(repo, "add", house.root) == {"api": "created", "why": "created", "ship": "created"}
    ship = saved(repo)["ship"]
    assert (ship.files, ship.executable) == ({"run.sh": b"one\n", "logo.png": b"\0\1"}, {"run.sh"})
    assert manifest(repo, "house")["source"] == {"kind": "folder", "location": "../house"}
    assert "breaks rule api" in claude.write("api/a.py").reason
    assert "pack update" in refusal(repo, "add", house.root)


def test_without_a_terminal_a_pack_is_only_previewed(repo, house):
    before = contents(repo)
    unasked = pathrule(repo.root, "pack", "add", house.root, code=2)
    assert "--yes" in unasked.err
    for shown in (unasked.out, pathrule(repo.root, "pack", "add", house.root, "--dry-run").out):
        assert all(text in shown for text in ("+Three.", "+  - protect: [create", "+one", "strict rule"))
    assert contents(repo) == before


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "written"), [(b"y\n", True), (b"\n", False)])
def test_a_terminal_confirms(repo, house, answer, written):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    command, env = ["pathrule", "pack", "add", house.root], os.environ | repo.env
    done = subprocess.run(command, cwd=repo.root, env=env, stdin=terminal, capture_output=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, (repo.root / RULE).exists()) == (0, written) and b"+Three." in done.stdout


def test_what_changed_since_the_preview_is_not_written_over(repo, added):
    retype(added, "rules/api.md", "One.", "First.")
    proposal = proposals.update(
        Workspace.find(repo.root), "house", PackSource(kind="folder", location="../house")
    )
    retype(repo, RULE, "Three.", "Third.")
    with pytest.raises(UserError, match="since the preview"):
        proposal.apply()
    assert "One." in repo.read(RULE)


def test_a_pack_is_rooted_under_a_path(repo, house):
    scopes = {"paths": ["api", "*.ts", "/*.js", "{a,*.py}"], "exclude": ["*.d.ts"]}
    house.write({"rules/api.md": page(**scopes), "loose.md": page(type="memory", paths=[])})
    (repo.root / "apps").mkdir()
    pathrule(repo.root / "apps", "pack", "add", "../../house", "--under", "web", "--yes")
    records = {name: bundle.record for name, bundle in saved(repo).items()}
    assert records["api"].paths == tuple(
        f"apps/web/{each}" for each in ("api", "**/*.ts", "*.js", "a", "**/*.py")
    )
    assert records["api"].exclude == ("apps/web/**/*.d.ts",)
    assert (records["why"].paths, records["loose"].paths) == (("apps/web",), ())
    assert set(pack(repo, "update", "house").values()) == {"unchanged"}


def test_an_id_that_is_taken_gets_the_packs_name_and_links_follow(repo, house):
    repo.record("memory", "API", "Ours.")
    assert pack(repo, "add", house.root)["house-api"] == "created"
    why = saved(repo)["why"].record
    assert (why.links, why.body) == ({"explains": ("house-api",)}, "See [[house-api|api]].")
    retype(house, "rules/api.md", "One.", "First.")
    assert pack(repo, "update", "house") == {"house-api": "updated", "why": "unchanged", "ship": "unchanged"}
    assert set(pack(repo, "add", house.root, "--name", "two")) == {"two-api", "two-why", "two-ship"}
    pack(repo, "remove", "house")
    assert set(saved(repo)) == {"API", "two-api", "two-why", "two-ship"}


def test_an_add_that_was_cut_short_is_finished_without_duplicates(repo, added):
    (repo.root / ".pathrule/packs/house.json").unlink()
    pathrule(repo.root, "remove", "ship")
    assert pack(repo, "add", added.root) == {"api": "unchanged", "why": "unchanged", "ship": "created"}


def test_a_pack_has_no_say_over_other_records(repo, house):
    repo.record("rule", "ours", **PROTECT)
    house.write(
        {"rules/api.md": page(supersedes=["ours"], sources=[{"resource": "CLAUDE.md", "digest": "1"}])}
    )
    assert "would supersede ours" in pathrule(repo.root, "pack", "add", house.root, "--yes").err
    records = saved(repo)
    assert (records["api"].record.supersedes, records["api"].record.sources) == ((), ())


def test_a_merged_rule_whose_examples_fail_is_a_conflict(repo, added):
    retype(repo, RULE, "paths: [api]", "paths: [lib]")
    examples = {"breaks": [{"path": "api/a"}]}
    added.write(
        {"rules/api.md": page(BODY, paths=["api"], examples=examples, **PROTECT), "memories/new.md": "New."}
    )
    outcomes = pack(repo, "update", "house")
    assert (outcomes["api"], outcomes["new"]) == ("conflict", "created")


def test_an_update_merges_both_sides_and_keeps_comments(repo, added):
    retype(repo, RULE, "paths: [api]", "# Ours too.\npaths: [api, lib]")
    retype(repo, RULE, "One.", "First.")
    repo.write({".pathrule/skills/ship/mine.txt": "Mine."})
    (added.root / "skills/ship/logo.png").unlink()
    added.write(
        {
            "rules/api.md": page(
                BODY.replace("Three", "Third"), paths=["api", "web"], priority="high", **PROTECT
            ),
            "memories/new.md": "New.",
            "skills/ship/run.sh": "two\n",
            "skills/ship/SKILL.md": page(description="Ship it.", license="ISC"),
        }
    )
    assert pack(repo, "update", "house") == {
        "api": "merged",
        "new": "created",
        "why": "unchanged",
        "ship": "merged",
    }
    api, ship = saved(repo)["api"].record, saved(repo)["ship"]
    assert (api.body, api.paths, api.priority) == ("First.\n\nTwo.\n\nThird.", ("api", "lib", "web"), "high")
    assert (ship.files, ship.extra) == ({"mine.txt": b"Mine.", "run.sh": b"two\n"}, {"license": "ISC"})
    assert "# Ours too." in repo.read(RULE)
    assert not pathrule(repo.root, "pack", "update", "house", "--yes", "--json").json["changed"]


@pytest.mark.parametrize(
    ("record", "file", "old", "ours", "theirs"),
    [
        ("api", "rules/api.md", "Two.", "Ours.", "Theirs."),
        ("api", "rules/api.md", "strict", "ask", "advisory"),
        ("api", "rules/api.md", "modify", "read", "delete"),
        ("ship", "skills/ship/run.sh", "one", "ours", "theirs"),
    ],
)
@pytest.mark.parametrize("choice", ["--take", "--keep"])
def test_a_conflict_leaves_the_record_until_it_is_settled(
    repo, added, choice, record, file, old, ours, theirs
):
    retype(repo, f".pathrule/{file}", old, ours)
    retype(added, file, old, theirs)
    local = repo.read(f".pathrule/{file}")
    for _ in range(2):
        assert pack(repo, "update", "house")[record] == "conflict"
    assert pathrule(repo.root, "pack", "list", "--json").json["installed"][0]["conflicts"] == [record]
    assert repo.read(f".pathrule/{file}") == local
    pack(repo, "update", "house", choice, record)
    assert (repo.read(f".pathrule/{file}") == local) == (choice == "--keep")
    assert pack(repo, "update", "house")[record] == ("kept" if choice == "--keep" else "unchanged")


def test_a_record_that_does_not_load_is_a_conflict(repo, added):
    repo.write({RULE: "---\ntitle: Half typed"})
    assert pack(repo, "update", "house")["api"] == "conflict"
    assert repo.read(RULE) == "---\ntitle: Half typed"


def test_removals_on_either_side_are_respected(repo, added):
    pathrule(repo.root, "remove", "ship")
    retype(repo, RULE, "One.", "First.")
    for name in ("rules/api.md", "memories/why.md"):
        (added.root / name).unlink()
    assert pack(repo, "update", "house") == {"ship": "missing", "api": "kept", "why": "removed"}
    assert pack(repo, "update", "house", "--take", "ship") == {"ship": "created"}
    assert pack(repo, "remove", "house") == {"ship": "removed"} and list(saved(repo)) == ["api"]


def test_a_checkout_with_other_line_endings_is_no_edit(repo, added):
    for name in (RULE, ".pathrule/skills/ship/run.sh", ".pathrule/packs/house.json"):
        retype(repo, name, "\n", "\r\n")
    assert set(pack(repo, "update", "house").values()) == {"unchanged"}


def test_removing_a_pack_goes_to_the_trash(repo, added):
    retype(repo, RULE, "One.", "First.")
    assert pathrule(repo.root, "pack", "list", "--json").json["installed"][0]["edited"] == ["api"]
    assert set(pack(repo, "remove", "house").values()) == {"removed"}
    assert not saved(repo) and not pathrule(repo.root, "pack", "list", "--json").json["installed"]
    pathrule(repo.root, "restore", "api")
    assert "First." in repo.read(RULE)


@pytest.mark.slow
def test_branches_that_add_different_packs_merge_cleanly(repo, house):
    repo.commit()
    for branch, source in (("one", "git-safety"), ("two", house.root)):
        repo.git("switch", "-q", "-c", branch, "main")
        pack(repo, "add", source)
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    for name in ("git-safety", "house"):
        assert set(pack(repo, "update", name).values()) == {"unchanged"}


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({"rules/bad.md": "---\npaths: [../x]\n---\n"}, [], "rules/bad.md:2"),
        ({"memories/API.md": "Twin."}, [], "two of its records"),
        ({"memories/key.md": "AKIA" + "ABCDEFGHIJKLMNOP"}, [], "key cannot be written"),
        (
            {"rules/api.md": page(paths=["a"], examples={"breaks": [{"path": "b"}]}, **PROTECT)},
            [],
            "examples",
        ),
        ({"skills/ship/nul": ""}, [], "cannot be a supporting file"),
        ({"pack.toml": "name ="}, [], "pack.toml cannot be read"),
        ({f"memories/{n}.md": "" for n in range(1000)}, [], "limit of 1,000"),
        ({}, ["--under", "../out"], "outside the repository"),
        ({}, ["--under", "apps/*"], "one folder"),
        ({}, ["--name", "../x"], "cannot name a pack"),
        ({}, ["--folder", "../house"], "not within the source"),
        ({}, ["--folder", "rules"], "holds no records"),
    ],
)
def test_a_bad_pack_writes_nothing(repo, house, files, arguments, cause):
    house.write(files)
    assert cause in refusal(repo, "add", house.root, *arguments)


@pytest.mark.parametrize("link", ["rules/secret.md", "skills/ship/data", "pack.toml"])
def test_a_link_in_a_pack_is_refused(repo, house, home, link):
    (house.root / link).symlink_to(home / ".gitconfig")
    assert f"{link} in the pack is a link" in refusal(repo, "add", house.root)


def test_a_link_cannot_take_the_manifest_elsewhere(repo, house, home):
    (repo.root / ".pathrule/packs").symlink_to(home)
    assert "a link" in refusal(repo, "add", house.root) and not (home / "house.json").exists()


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"under": "../.."},
        {"source": {"kind": "builtin", "location": "../../../.."}},
        {"source": {"kind": "git", "location": "../house", "ref": "--upload-pack=touch"}},
        {"records": {"api": {"id": "../../escaped", "base": {}}}},
    ],
)
def test_a_committed_manifest_is_vetted(repo, added, change):
    repo.write({".pathrule/packs/house.json": json.dumps(manifest(repo, "house") | change)})
    take = ["--take", "../../escaped"] if "records" in change else []
    assert "error: " in refusal(repo, "update", "house", *take)


def test_a_source_outside_the_repository_is_shown_before_it_is_read(repo, added):
    added.write({"pack.toml": "unreadable"})
    error = pathrule(repo.root, "pack", "update", "house", code=2).err
    assert error.startswith("The source of house is ../house.") and "nothing was fetched" in error


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_pack_reads_the_same_however_it_was_saved(repo, house, encoding):
    files = {"pack.toml": 'name = "Café"\n', "Memories/cafe.MD": "---\nPaths: api\n---\nA café.\n"}
    house.write({name: text.replace("\n", "\r\n").encode(encoding) for name, text in files.items()})
    pack(repo, "add", house.root)
    record = saved(repo)["cafe"].record
    assert (record.paths, record.body) == (("api",), "A café.") and manifest(repo, "cafe")


def test_a_manifest_may_have_any_letter_case_and_its_other_keys_are_named(repo, house):
    (house.root / "pack.toml").unlink(missing_ok=True)
    house.write({"Pack.toml": 'Name = "other"\ntitel = "x"\n'})
    assert (
        "`titel` in pack.toml has no effect"
        in pathrule(repo.root, "pack", "add", house.root, "--yes", "--json").out
    )
    assert manifest(repo, "other")
