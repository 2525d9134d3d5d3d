import json
import tomllib

import pytest

from tests.support.cli import pathrule

CLIENTS = ["claude", "codex", "gemini", "copilot", "opencode", "cursor", "windsurf"]
# Put together here, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture(autouse=True)
def store(repo):
    configure(repo, *CLIENTS)


def configure(repo, *clients):
    repo.write({".pathrule/config.toml": f"clients = {json.dumps(clients)}\n"})


def connect(repo, *arguments, code=0):
    return pathrule(repo.root, "connect", *arguments, code=code)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def entries(repo, name):
    places = {
        ".mcp.json": "mcpServers",
        ".codex/config.toml": "mcp_servers",
        ".gemini/settings.json": "mcpServers",
        ".vscode/mcp.json": "servers",
        "opencode.json": "mcp",
        ".cursor/mcp.json": "mcpServers",
        ".devin/mcp_config.json": "mcpServers",
    }
    return {
        file: (tomllib if file.endswith(".toml") else json).loads(repo.read(file))[key][name]
        for file, key in places.items()
        if (repo.root / file).exists()
    }


def test_a_command_is_written_in_each_clients_format(repo, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    connect(repo, "gh", "--env", "GH_TOKEN", "--", "npx", "-y", "--json", "a b")
    run = {"command": "npx", "args": ["-y", "--json", "a b"]}
    plain, editor = ({**run, "env": {"GH_TOKEN": each}} for each in ("${GH_TOKEN}", "${env:GH_TOKEN}"))
    assert entries(repo, "gh") == {
        ".mcp.json": plain,
        ".codex/config.toml": {**run, "env_vars": ["GH_TOKEN"]},
        ".gemini/settings.json": plain,
        ".vscode/mcp.json": {"type": "stdio", **editor},
        "opencode.json": {
            "type": "local",
            "command": ["npx", "-y", "--json", "a b"],
            "environment": {"GH_TOKEN": "{env:GH_TOKEN}"},
        },
        ".cursor/mcp.json": editor,
        ".devin/mcp_config.json": editor,
    }


def test_a_url_has_its_token_by_reference(repo):
    report = connect(repo, "docs", "--url", "https://docs.invalid/mcp", "--token-env", "T", "--json").json
    found = entries(repo, "docs")
    assert report["clients"] == CLIENTS and "T is not set" in report["notices"][0]
    assert found[".mcp.json"]["headers"] == {"Authorization": "Bearer ${T}"}
    assert found[".codex/config.toml"] == {"url": "https://docs.invalid/mcp", "bearer_token_env_var": "T"}


def test_a_reference_in_an_argument_is_respelled_or_the_client_is_skipped(repo):
    configure(repo, *CLIENTS, "antigravity")
    report = connect(repo, "db", "--json", "--", "db", "--password", "${PW}").json
    found = entries(repo, "db")
    assert found[".cursor/mcp.json"]["args"] == ["--password", "${env:PW}"]
    assert found["opencode.json"]["command"][-1] == "{env:PW}"
    assert list(report["skipped"]) == ["codex", "antigravity"] and ".codex/config.toml" not in found
    assert len(connect(repo, "--json").json["servers"]) == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["--env", "KEY=hunter2", "--", "run"],
        ["--env", TOKEN, "--", "run"],
        ["--url", "https://x.invalid", "--token-env", TOKEN],
        ["--url", "https://me:hunter2@x.invalid"],
        ["--url", "https://x.invalid/?api_key=hunter2"],
        ["--", "run", TOKEN],
        ["--", "run", "--api-key", "hunter2"],
        ["--", "run", "--token=hunter2"],
        ["--", "env", "DB_PASSWORD=hunter2", "run"],
        ["--", "run", "--header", "Authorization: Bearer hunter2"],
        ["--", "run", "postgres://me:hunter2@localhost/db"],
        ["--", "run", "-k", "hunter2-exported"],
    ],
)
def test_a_literal_secret_is_refused_and_not_repeated(repo, monkeypatch, arguments):
    monkeypatch.setenv("MY_SECRET", "hunter2-exported")
    before = files(repo.root)
    said = connect(repo, "x", *arguments, code=2).err
    assert "environment variable" in said and "hunter2" not in said and TOKEN not in said
    assert files(repo.root) == before


@pytest.mark.parametrize(
    "words",
    [
        ["--max-tokens", "4000"],
        ["--max-token", "100"],
        ["--name", "Basic Memory"],
        ["--private-key", "./id.pem"],
        ["--token-file", "token.txt"],
        ["--no-token", "serve"],
        ["--require-token=true"],
        ["-e", "GITHUB_PERSONAL_ACCESS_TOKEN", "ghcr.io/github/github-mcp-server:1.2"],
        ["--header", "Authorization: Bearer ${T}"],
        ["https://x.invalid:8443/@scope/name", "LOG_LEVEL=debug"],
    ],
)
def test_what_only_speaks_of_secrets_goes_through(repo, words):
    connect(repo, "x", "--client", "claude", "--", "run", *words)
    assert entries(repo, "x") == {".mcp.json": {"command": "run", "args": words}}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["x"], "either a command"),
        (["x", "--url", "https://x.invalid", "--", "run"], "either a command"),
        (["x", "--url", "file:///x"], "https://"),
        (["x", "--url", "https://x.invalid", "--env", "A"], "--env goes with a command"),
        (["a.b", "--", "run"], "letters, digits"),
        (["--url", "https://x.invalid"], "name comes first"),
        (["pathrule", "--remove"], "own server"),
        (["x", "--remove"], "no server is called 'x'"),
        (["x", "--remove", "--", "run"], "only a server's name"),
        (["x", "--client", "vim", "--", "run"], "no client is called"),
        (["x", "--client", "antigravity", "--env", "A", "--", "run"], "cannot read a secret"),
        (["x", "--", "run", "y" * 9000], "8,000"),
    ],
)
def test_a_bad_request_says_why(repo, arguments, said):
    assert said in connect(repo, *arguments, code=2).err


def test_a_dry_run_changes_nothing_and_removing_restores_every_byte(repo):
    repo.write(
        {".codex/config.toml": '# mine\nmodel = "x"\n', "opencode.json": '{\n  // mine\n  "theme": "x"\n}\n'}
    )
    before = files(repo.root)
    assert "+[mcp_servers.x]" in connect(repo, "x", "--dry-run", "--", "run").out
    assert files(repo.root) == before
    connect(repo, "x", "--", "run")
    assert connect(repo, "x", "--json", "--", "run").json["changes"] == []
    assert connect(repo, "x", "--remove", "--json").json["clients"] == CLIENTS
    assert files(repo.root) == before


def test_a_server_of_the_same_name_is_replaced_only_when_asked(repo):
    repo.write({".cursor/mcp.json": '{"mcpServers": {"x": {"command": "old"}}}'})
    before = files(repo.root)
    assert ".cursor/mcp.json:1: a different server" in connect(repo, "x", "--", "new", code=2).err
    assert files(repo.root) == before
    connect(repo, "x", "--force", "--", "new")
    assert entries(repo, "x")[".cursor/mcp.json"]["command"] == "new"


def test_the_list_has_the_users_own_servers_without_their_secrets(repo):
    pathrule(repo.root, "init", "--client", "claude")
    theirs = {
        "a": {"url": "https://me:hunter2@a.invalid/x"},
        "b": {"command": "run", "args": ["--token", "hunter2"]},
    }
    repo.write({".cursor/mcp.json": json.dumps({"mcpServers": theirs})})
    connect(repo, "c", "--", "run", "a b")
    listed = [
        (each["name"], each["target"], each["clients"]) for each in connect(repo, "--json").json["servers"]
    ]
    assert listed == [
        ("a", "https://a.invalid …", ["cursor"]),
        ("b", "run …", ["cursor"]),
        ("c", "run 'a b'", CLIENTS),
    ]
    assert "run 'a b'" in connect(repo, "--list").out


def test_a_user_level_file_is_written_only_when_asked(repo, home):
    configure(repo, "claude", "cline")
    assert "skipped cline" in connect(repo, "x", "--", "run").err
    assert not (home / ".cline").exists()
    before = files(repo.root)
    connect(repo, "y", "--user", "--client", "cline", "--", "run")
    settings = json.loads((home / ".cline/data/settings/cline_mcp_settings.json").read_bytes())
    assert list(settings["mcpServers"]) == ["y"] and files(repo.root) == before


def test_the_clients_that_are_set_up_for_the_user_count_as_configured(repo):
    configure(repo, "cursor")
    pathrule(repo.root, "init", "--user", "--client", "cline")
    assert connect(repo, "x", "--user", "--json", "--", "run").json["clients"] == ["cursor", "cline"]
    assert connect(repo, "x", "--json", "--", "run").json["clients"] == ["cursor"]
