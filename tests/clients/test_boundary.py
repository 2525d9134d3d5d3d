"""All that is particular to a client is in its folder."""

import ast
from pathlib import Path

import pathrule
from pathrule.clients.profiles import profiles
from pathrule.clients.registry import client_names

PACKAGE = Path(pathrule.__file__).parent
# The importers read other tools' files, and the demo stands in for one client.
MAY_NAME_CLIENTS = ("clients/", "importing/instructions/", "setup/demo.py")


def telling_strings():
    found = set(client_names())
    for each in profiles().values():
        found |= {*each.other_names, *each.hook_files, *each.homes, *each.hook_variables}
        found |= {each.shell_variable, each.session_variable, each.agent_name}
    return found - {""}


def test_no_other_package_names_a_client_or_imports_its_folder():
    strings = telling_strings()
    folders = tuple(f"pathrule.clients.{name.replace('-', '_')}." for name in client_names())
    found = []
    for file in PACKAGE.rglob("*.py"):
        name = file.relative_to(PACKAGE).as_posix()
        for node in () if name.startswith(MAY_NAME_CLIENTS) else ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Constant) and node.value in strings:
                found.append(f"{name}:{node.lineno}: {node.value}")
            if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith(folders):
                found.append(f"{name}:{node.lineno}: {node.module}")
    assert found == []


def test_every_client_with_hooks_has_a_profile():
    assert list(profiles()) == client_names("translator")
