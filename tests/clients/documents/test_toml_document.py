import pytest

from pathrule.base.errors import UserError
from pathrule.clients.documents.toml_document import TomlDocument

PATH, ENTRY = ("servers", "ours"), {"command": "pathrule", "args": ["mcp"]}


@pytest.mark.parametrize(
    "old",
    [
        "",
        '# mine\nmodel = "x"  # why\n',
        '\ufeffmodel = "x"\r\n\r\n[other]\r\nratio = nan\r\n',
        '[servers.a]\ncommand = "a"\n',
        '[servers.a]\ncommand = "a"\n\n[other]\nx = 1\n',
        '[servers.a]\ncommand = "a"\n\n# About other\n[other]\nx = 1\n',
        '[servers.a]\ncommand = "a"\n\n[other]\nx = 1\n\n[servers.b]\ncommand = "b"\n',
        'servers = {a = {command = "a"}}\n',
        'servers.a.command = "a"\nmodel = "x"\n',
    ],
)
def test_a_table_is_added_and_removed_without_a_trace(old):
    document = TomlDocument("f.toml", old)
    document.set(PATH, ENTRY)
    assert TomlDocument("f.toml", document.text).find(PATH) == ENTRY
    assert "\r" not in old or "\n" not in document.text.replace("\r\n", "")
    document.prune(PATH)
    assert document.text == old


def test_a_comment_on_the_next_table_outlives_ours():
    document = TomlDocument("f.toml", 'a = 1\n\n[servers.ours]\ncommand = "x"\n\n# About b\n[b]\nc = 1\n')
    document.prune(PATH)
    assert document.text == "a = 1\n\n# About b\n[b]\nc = 1\n"


def test_a_list_keeps_its_comments():
    document = TomlDocument("f.toml", 'names = [\n  "a", # first\n]\n')
    document.append(("names",), "b")
    assert document.text == 'names = [\n  "a", # first\n  "b",\n]\n'


def test_faults_name_their_line():
    with pytest.raises(UserError, match=r"f\.toml:3: not valid TOML"):
        TomlDocument("f.toml", "[a]\nb = 1\n[a]\n")
    with pytest.raises(UserError, match=r"f\.toml:4: `servers\.ours` must be a mapping"):
        TomlDocument("f.toml", "# servers = 1\nours = 1\n[servers]\nours = 3\n").container(PATH, dict)
