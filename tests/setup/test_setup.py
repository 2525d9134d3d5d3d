import json
import os
import stat
from pathlib import Path

import pytest

from pathrule.clients.file_changes import MAX_FILE_BYTES
from pathrule.records.config import Config, read_config
from tests.support.cli import pathrule
from tests.support.disk import contents, users_files

SETTINGS, LOCAL, CONFIG = ".claude/settings.json", ".claude/settings.local.json", ".pathrule/config.toml"
THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
THEIRS = json.dumps({"model": "opus", "hooks": {"PreToolUse": [THEIR_HOOK]}}, indent=4)


@pytest.fixture(autouse=True)
def no_clients_on_path(repo, monkeypatch):
    monkeypatch.setenv("PATH", repo.env["PATH"])


def init(folder, *flags, **options):
    return pathrule(folder, "init", "--client", "claude", *flags, **options)


def test_init_sets_up_a_repository_from_a_subfolder(repo):
    repo.write({"src/a.py": ""})
    said = init(repo.root / "src").out
    assert repo.read(SETTINGS) == repo.read(LOCAL)
    assert json.loads(repo.read(".mcp.json")) == {
        "mcpServers": {"pathrule": {"command": "pathrule", "args": ["mcp"]}}
    }
    config, problems = read_config(str(repo.root))
    assert (config, problems) == (Config(workspace_id=config.workspace_id, clients=("claude",)), [])
    assert len(config.workspace_id) == 32
    repo.commit()
    assert repo.git("ls-files").split() == [SETTINGS, ".gitignore", ".mcp.json", CONFIG, "src/a.py"]
    assert f"created {SETTINGS}" in said
    assert "trust this folder" in said


def test_init_works_outside_git_and_with_no_client_named(tmp_path):
    (tmp_path / "plain/sub").mkdir(parents=True)
    assert pathrule(tmp_path / "plain", "init", "--json").json["clients"] == ["claude"]
    assert pathrule(tmp_path / "plain/sub", "init", "--json").json["changes"] == []


def test_a_shared_file_that_git_ignores_is_pointed_out(repo):
    repo.write({".gitignore": ".claude/\n"})
    [notice] = [line for line in init(repo.root).err.splitlines() if "git ignores" in line]
    assert f"`git add -f {SETTINGS}`" in notice


def test_a_second_run_changes_nothing(repo, home):
    repo.write({SETTINGS: THEIRS})
    init(repo.root)
    before = contents(repo.root), contents(home)
    assert "Nothing to change" in init(repo.root).out
    assert (contents(repo.root), contents(home)) == before


def test_a_fresh_clone_gets_only_its_local_settings(repo, tmp_path):
    init(repo.root)
    repo.commit()
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    report = pathrule(tmp_path / "clone", "init", "--json").json
    assert [change["path"] for change in report["changes"]] == [LOCAL]
    assert not any("Commit" in step for step in report["next_steps"])
    pathrule(tmp_path / "clone", "uninstall")
    assert sorted(os.listdir(tmp_path / "clone")) == [".git", ".pathrule"]


def test_a_dry_run_writes_nothing_and_its_diff_is_the_real_one(repo, home):
    repo.write({SETTINGS: THEIRS, ".gitignore": "dist", CONFIG: 'format = 1\nworkspace_id = "w"\n'})
    before = contents(repo.root), contents(home)
    diff = init(repo.root, "--dry-run").out
    assert (contents(repo.root), contents(home)) == before
    repo.run("git", "apply", stdin=diff)
    assert init(repo.root, "--json").json["changes"] == []


@pytest.mark.parametrize(
    "files",
    [
        {},
        {SETTINGS: THEIRS, LOCAL: '{"permissions":{"allow":[]}}', ".gitignore": b"# caf\xe9\r\ndist"},
        {SETTINGS: "\ufeff" + THEIRS.replace("\n", "\r\n"), ".mcp.json": '{\n\t"mcpServers": {\n\t}\n}'},
        {SETTINGS: "", LOCAL: "{}", ".mcp.json": "{ }\n", ".gitignore": ""},
        {SETTINGS: '{"hooks": {"PreToolUse": []}}', ".gitignore": f"{LOCAL}\n"},
    ],
)
def test_uninstall_leaves_what_was_there_and_the_records(repo, files):
    repo.write(files)
    record = repo.record("memory", "kept")
    before = users_files(repo)
    init(repo.root)
    workspace_id = read_config(str(repo.root))[0].workspace_id
    repo.git("check-ignore", LOCAL)
    assert pathrule(repo.root, "uninstall", "--json").json["clients"] == ["claude"]
    assert users_files(repo) == before
    assert record.exists()
    assert read_config(str(repo.root))[0] == Config(workspace_id=workspace_id)
    assert "Nothing to change" in pathrule(repo.root, "uninstall").out


def test_uninstall_keeps_what_was_added_since_and_keeps_it_out_of_git(repo):
    repo.write({SETTINGS: THEIRS})
    init(repo.root)
    repo.write({SETTINGS: repo.read(SETTINGS).replace("opus", "haiku")})
    repo.write({LOCAL: repo.read(LOCAL).replace("{\n", '{\n  "env": {"TOKEN": "x"},\n', 1)})
    pathrule(repo.root, "uninstall")
    assert repo.read(SETTINGS) == THEIRS.replace("opus", "haiku")
    assert repo.read(LOCAL) == '{\n  "env": {"TOKEN": "x"}\n}\n'
    repo.git("check-ignore", LOCAL)


def test_a_changed_file_keeps_its_mode_and_is_backed_up_in_private(repo, home):
    repo.write({SETTINGS: THEIRS})
    (repo.root / SETTINGS).chmod(0o640)
    [backup] = [
        Path(change["backup"]) for change in init(repo.root, "--json").json["changes"] if change["backup"]
    ]
    assert backup.is_relative_to(home)
    assert backup.read_text("utf-8") == THEIRS
    assert [stat.S_IMODE(file.stat().st_mode) for file in (backup, repo.root / SETTINGS)] == [0o600, 0o640]


def test_comments_stay_and_the_user_hears_that_the_client_will_not_read_them(repo):
    repo.write({SETTINGS: '{\n  // mine\n  "model": "opus"\n}\n'})
    assert f"notice: {SETTINGS}:2: the client skips this whole file" in init(repo.root).err
    assert "// mine" in repo.read(SETTINGS)


def test_the_config_keeps_its_comments_and_other_clients(repo):
    text = '# ours\nformat = 1\nworkspace_id = "w"\nclients = ["later"] # who\n\n[budgets]\ntool = 900\n'
    repo.write({CONFIG: text})
    init(repo.root)
    assert repo.read(CONFIG) == text.replace('["later"]', '["later", "claude"]')
    pathrule(repo.root, "uninstall")
    assert repo.read(CONFIG) == text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({".mcp.json": '{\n"mcpServers": {,}}'}, ".mcp.json:2: not valid JSON"),
        ({LOCAL: '{"hooks": []}'}, f"{LOCAL}:1: `hooks` must be a mapping"),
        ({LOCAL: "{}".encode("utf-16")}, f"{LOCAL}:1: not UTF-8 text"),
        ({".mcp.json/x": ""}, ".mcp.json cannot be read"),
        ({".claude": ""}, f"{SETTINGS} cannot be read"),
        ({".mcp.json": " " * (MAX_FILE_BYTES + 1)}, "larger than the limit"),
        ({CONFIG: "format = 1\nclients = [\n"}, f"{CONFIG}:2: not valid TOML"),
        ({CONFIG: "format = 2\n"}, "Upgrade pathrule"),
    ],
)
def test_one_bad_file_stops_every_write(repo, files, message):
    repo.write(files)
    before = contents(repo.root)
    assert message in init(repo.root, code=2).err
    assert contents(repo.root) == before


def test_an_unknown_client_and_the_home_folder_are_refused(repo, home):
    assert (
        "no client is called 'clod'; choose from"
        in pathrule(repo.root, "init", "--client", "clod", code=2).err
    )
    assert "pass --user" in init(home, code=2).err


def test_a_store_in_the_home_folder_does_not_claim_a_project_outside_git(home):
    for name in (".pathrule", "project"):
        (home / name).mkdir()
    assert init(home / "project", "--json").json["root"] == str((home / "project").resolve())


def test_init_says_when_clients_will_not_find_pathrule(repo, monkeypatch):
    assert not init(repo.root).err
    monkeypatch.setenv("PATH", os.defpath)
    assert "pathrule is not on PATH" in init(repo.root).err


def test_user_level_files_are_written_only_when_asked(repo, home):
    (home / ".claude.json").write_text('{"theme": "dark"}', "utf-8")
    before = contents(home)
    init(repo.root, "--user")
    assert contents(repo.root) == {}
    assert "pathrule" in json.loads((home / ".claude.json").read_bytes())["mcpServers"]
    assert "SessionStart" in json.loads((home / SETTINGS).read_bytes())["hooks"]
    pathrule(repo.root, "uninstall", "--user")
    init(repo.root)
    assert contents(home, without=(".local", "Library")) == before


@pytest.fixture
def elsewhere(tmp_path):
    (tmp_path / "dotfiles").mkdir()
    (tmp_path / "dotfiles/settings.json").write_text(THEIRS, "utf-8")
    return tmp_path / "dotfiles"


@pytest.mark.parametrize(("link", "target"), [(".claude", ""), (SETTINGS, "settings.json")])
def test_the_users_own_link_is_kept_and_written_through(repo, elsewhere, link, target):
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(elsewhere / target)
    before = users_files(repo), contents(elsewhere)
    init(repo.root)
    assert (repo.root / link).is_symlink()
    assert "pathrule-hook" in (elsewhere / "settings.json").read_text("utf-8")
    pathrule(repo.root, "uninstall")
    assert (users_files(repo), contents(elsewhere)) == before


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (".claude", ""),
        (".pathrule", ""),
        (".mcp.json", "settings.json"),
        (".mcp.json", "new.json"),
        (".gitignore", "x"),
    ],
)
def test_a_committed_link_out_of_the_repository_is_followed_only_when_asked(repo, elsewhere, link, target):
    (repo.root / link).symlink_to(elsewhere / target)
    repo.commit()
    before = contents(repo.root), contents(elsewhere)
    refusal = init(repo.root, code=2).err
    assert f"{link} is a link" in refusal
    assert (contents(repo.root), contents(elsewhere)) == before
    init(repo.root, "--follow-links")
    assert (repo.root / link).is_symlink()
    assert contents(elsewhere) != before[1]


def test_a_committed_link_into_gits_own_folder_is_refused(repo):
    (repo.root / ".gitignore").symlink_to(".git/config")
    repo.commit()
    assert "--follow-links" in init(repo.root, code=2).err


def test_outside_git_no_link_out_is_trusted(tmp_path, elsewhere):
    (tmp_path / "unpacked").mkdir()
    (tmp_path / "unpacked/.claude").symlink_to(elsewhere)
    assert "--follow-links" in init(tmp_path / "unpacked", code=2).err


def test_a_link_inside_the_repository_needs_no_asking(repo):
    repo.write({"my [agent]/settings.json": THEIRS})
    (repo.root / ".claude").symlink_to("my [agent]")
    repo.commit()
    init(repo.root)
    assert "pathrule-hook" in repo.read("my [agent]/settings.json")
    assert "settings.local.json" not in repo.git("status", "--porcelain")
