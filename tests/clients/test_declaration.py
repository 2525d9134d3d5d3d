import json

import pytest

from pathrule.base.errors import UserError
from pathrule.clients.declaration import ConfigFile, Syntax, installer_of
from pathrule.clients.entries import Hooks, ServerEntry, Servers, usual_entry
from pathrule.clients.hook_command import IfMissing, is_our_handler, shell_command, two_shell_command
from pathrule.clients.registry import client_names

OURS = {"type": "command", "command": shell_command("any")}
OLDER = {"type": "command", "command": "/old/venv/bin/pathrule hook any"}
THEIRS = {"type": "command", "command": "./lint.sh"}
GROUPED = ConfigFile("f.json", hooks=Hooks({"Before": {"hooks": [OURS]}}))
SERVERS = ConfigFile("f.json", servers=Servers())


def changed(change, data):
    return json.loads(change(json.dumps(data, indent=2)))


def groups(*handlers):
    return [{"hooks": each} for each in handlers]


@pytest.mark.parametrize("client", client_names())
def test_every_clients_files_go_in_once_and_come_out_whole(client, repo):
    installer = installer_of(client)
    project_files = installer.project_files(repo.root)
    for file in [*project_files, *installer.user_files(repo.root)]:
        text = file.install("")
        assert "pathrule" in text
        assert file.install(text) == text
        assert file.is_blank(file.uninstall(text))
    for file in project_files:
        assert repo.root.name not in file.install("")


@pytest.mark.parametrize(
    ("command", "ours"),
    [
        *((two_shell_command("claude", "--plugin", if_missing=each), True) for each in IfMissing),
        ("pathrule-hook claude 2>/dev/null || pathrule hook claude 2>/dev/null || echo 'a; b'", True),
        ("echo `# <#` >/dev/null; pathrule hook gemini ; exit #> >$null; pathrule hook gemini", True),
        ("pathrule hook cursor ; exit $LASTEXITCODE", True),
        ("rm notes.txt; pathrule hook claude", False),
        ("pathrule hook claude", True),
        ('"/my env/bin/pathrule-hook" claude', True),
        (r"C:\env\Scripts\pathrule.exe hook claude", True),
        ("python3 -m pathrule hook claude", True),
        ("command -v pathrule >/dev/null 2>&1 && exec pathrule hook claude; exit 0", True),
        ("if command -v pathrule-hook >/dev/null; then pathrule-hook claude; fi", True),
        ("pathrule check", False),
        ("echo pathrule hook ran", False),
        ("notify 'pathrule hook claude'", False),
        ("./scripts/pathrule-hook.sh", False),
        ("./lint.sh && pathrule hook claude", False),
        ("pathrule hook claude | tee log", False),
        ("pathrule hook 'claude", False),
        ("", False),
    ],
)
def test_a_handler_is_ours_by_what_it_runs(command, ours):
    assert is_our_handler({"command": command}) is ours


def test_a_handler_without_a_shell_is_known_too():
    assert is_our_handler({"command": "pathrule", "args": ["hook", "claude"]})
    assert not is_our_handler({"command": "pathrule", "args": ["check"]})
    assert not is_our_handler({"type": "http", "url": "http://localhost/pathrule-hook"})


@pytest.mark.parametrize(
    ("old", "installed", "uninstalled"),
    [
        (groups([THEIRS]), groups([THEIRS], [OURS]), groups([THEIRS])),
        (groups([OLDER], [THEIRS], [OURS]), groups([OURS], [THEIRS]), groups([THEIRS])),
        (groups([OLDER, THEIRS]), groups([THEIRS], [OURS]), groups([THEIRS])),
        (groups([], [OLDER, OURS]), groups([], [OURS]), groups([])),
    ],
)
def test_one_current_handler_stands_beside_the_users(old, installed, uninstalled):
    data = {"hooks": {"Before": old, "Retired": groups([OLDER]), "Other": []}}
    assert changed(GROUPED.install, data) == {"hooks": {"Before": installed, "Other": []}}
    assert changed(GROUPED.uninstall, data) == {"hooks": {"Before": uninstalled, "Other": []}}


def test_handlers_may_stand_ungrouped_at_the_top_beside_a_required_key():
    file = ConfigFile("f.json", hooks=Hooks({"before": OURS}, under=()), required={"version": 1})
    assert json.loads(file.install("")) == {"version": 1, "before": [OURS]}
    assert changed(file.install, {"version": 2, "before": [OLDER, THEIRS]}) == {
        "version": 2,
        "before": [OURS, THEIRS],
    }
    assert file.is_blank(file.uninstall(file.install("")))
    assert not file.is_blank(file.uninstall(file.install("// mine\n")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"hooks": []}', "f.json:2: `hooks` must be a mapping"),
        ('{\n"hooks": null}', "f.json:2: `hooks` must be a mapping"),
        ('{"hooks": {\n\n"Before": "x"}}', "f.json:3: `hooks.Before` must be a list"),
        ('{"hooks": {"Before": [\n"x"]}}', "f.json:2: `hooks.Before[0]` must be a mapping"),
        (
            '{"hooks": {"Before": [{"hooks": [\n1]}]}}',
            "f.json:2: `hooks.Before[0].hooks[0]` must be a mapping",
        ),
    ],
)
def test_a_wrong_shape_is_refused(text, message):
    with pytest.raises(UserError) as refusal:
        GROUPED.install(text)
    assert str(refusal.value).startswith(message)
    assert GROUPED.uninstall(text) == text


def test_our_server_is_brought_up_to_date_and_keeps_the_users_keys():
    old = {"command": "/old/python", "args": ["-m", "pathrule", "mcp"], "env": {"A": "1"}}
    new = changed(SERVERS.install, {"mcpServers": {"pathrule": old}})
    assert new == {"mcpServers": {"pathrule": {"command": "pathrule", "args": ["mcp"], "env": {"A": "1"}}}}


def test_options_that_the_user_gave_our_server_stay():
    old = {"command": "/old/pathrule", "args": ["mcp", "--root", "../shop"]}
    new = changed(SERVERS.install, {"mcpServers": {"pathrule": old}})
    assert new["mcpServers"]["pathrule"] == {**old, "command": "pathrule"}


def test_a_root_of_ours_replaces_the_earlier_one():
    file = ConfigFile("f.json", servers=Servers(own=ServerEntry(("pathrule", "mcp", "--root", "new"))))
    old = {"command": "pathrule", "args": ["mcp", "--root", "old"]}
    new = changed(file.install, {"mcpServers": {"pathrule": old}})
    assert new["mcpServers"]["pathrule"]["args"] == ["mcp", "--root", "new"]


def test_variables_that_the_user_hands_our_server_stay(repo):
    _, file = installer_of("codex").project_files(repo.root)
    text = file.install(
        '[mcp_servers.pathrule]\ncommand = "pathrule"\nargs = ["mcp"]\nenv_vars = ["HF_HOME"]\n'
    )
    variables = file.parse(text).find(("mcp_servers", "pathrule", "env_vars"))
    assert {"HF_HOME", "XDG_DATA_HOME"} <= set(variables) and file.install(text) == text


def test_another_server_with_our_name_is_never_touched():
    text = '{"mcpServers": {\n"pathrule": {"url": "https://example.invalid"}}}'
    with pytest.raises(UserError, match=r"f\.json:2: another MCP server is called `pathrule`"):
        SERVERS.install(text)
    assert SERVERS.uninstall(text) == text


def test_a_server_goes_into_toml_in_the_clients_own_shape():
    servers = Servers(under=("mcp",), shape=lambda server: {"command": list(server.command)})
    file = ConfigFile("f.toml", servers=servers, syntax=Syntax.TOML)
    text = file.install("# mine\na = 1\n")
    assert text == '# mine\na = 1\n\n[mcp.pathrule]\ncommand = ["pathrule", "mcp"]\n'
    assert file.uninstall(text) == "# mine\na = 1\n"


def test_secrets_are_written_as_references():
    assert usual_entry(ServerEntry(command=("db", "-v"), variables=("KEY",)), "${env:%s}") == {
        "command": "db",
        "args": ["-v"],
        "env": {"KEY": "${env:KEY}"},
    }
    assert usual_entry(ServerEntry(url="https://example.invalid", token_variable="KEY")) == {
        "type": "http",
        "url": "https://example.invalid",
        "headers": {"Authorization": "Bearer ${KEY}"},
    }
