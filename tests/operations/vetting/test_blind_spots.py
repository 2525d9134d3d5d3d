"""A check or scope that cannot do its job is saved, with a warning."""

import pytest

from pathrule.operations.vetting.blind_spots import blind_spots
from pathrule.packs.fetching.contents import fetch
from pathrule.packs.fetching.source import PackSource, built_in_names
from tests.support.cli import pathrule
from tests.support.records import add, change, workspace_of

CREATE = {"protect": ["create"]}


@pytest.fixture
def workspace(repo):
    repo.write({"package.json": "{}", "photos [2024]/a.txt": ""})
    return workspace_of(repo)


def hints(workspace, check, **scope):
    return add(workspace, "Rule", "rule", enforcement="strict", checks=[check], **scope).hints


@pytest.mark.parametrize(
    ("check", "scope", "expected"),
    [
        ({"forbid_command": "git commit *Co-Authored-By*"}, {}, "write `--message *Co-Authored-By*`"),
        ({"forbid_command": "git commit *noreply@example.com*"}, {}, "not in a flag's value"),
        ({"forbid_command": "git commit WIP*"}, {}, "not in a flag's value"),
        ({"forbid_command": "gh pr create *WIP*"}, {}, "not in a flag's value"),
        ({"forbid_command": "git commit -am *WIP*"}, {}, "a word of its own"),
        ({"forbid_command": "git push *--force*"}, {}, "write `--force`"),
        ({"forbid_command": "git push:*"}, {}, "literally"),
        ({"forbid_command": "git push.*"}, {}, "literally"),
        ({"forbid_command": "npm (install|add)"}, {}, "literally"),
        ({"forbid_command": "npm install"}, {"paths": ["*.{ts,js}"]}, "never fires for the files"),
        ({"forbid_tool": "WebFetch"}, {"paths": ["package.json"]}, "never fires for the files"),
        ({"forbid_tool": "Bash(git push*)"}, {}, "no tool's name"),
        ({"forbid_tool": "mcp__db__.*"}, {}, "no tool's name"),
        ({"forbid_tool": "mcp__db"}, {}, "write `mcp__db__*`"),
        ({"forbid_text": "$password"}, {}, "can never match"),
        ({"forbid_text": "a^2"}, {}, "can never match"),
        ({"forbid_text": "/todo/i"}, {}, "slashes"),
        ({"forbid_text": "[[:space:]]+$"}, {}, "POSIX"),
        ({"forbid_text": r"console\\.log"}, {}, "real backslash"),
        ({"require_text": "SPDX|"}, {}, "matches every text"),
        ({"require_text": "^(feat|fix)"}, {"paths": [".git/COMMIT_EDITMSG"]}, "never fires"),
        ({"forbid_text": "x"}, {"paths": [".pathrule/memories"]}, "never fires"),
        (CREATE, {"paths": [".git/refs/heads"]}, "not what git does"),
        (CREATE, {"paths": ["src/*.ts"], "exclude": ["*.ts"]}, "covers all of src/*.ts"),
        (CREATE, {"paths": []}, "never run"),
        ({**CREATE, "committed_only": True}, {}, "never fires"),
        ({**CREATE, "unless_command": "*"}, {}, "spares every"),
        ({**CREATE, "unless_command": "^make"}, {}, "unless_command `^make` takes"),
        (
            CREATE,
            {"paths": ["snap"], "exclude": ["snap/[0-9]*"]},
            "`[0-9]` in snap/[0-9]* is taken literally",
        ),
        *(
            (CREATE, {"paths": [scope]}, "literally")
            for scope in ("*.[jt]s", "[a-zA-Z]*", "[!_]*", "*.@(a|b)")
        ),
    ],
)
def test_what_misses_its_purpose_gets_a_hint(workspace, check, scope, expected):
    (hint,) = hints(workspace, check, **scope)
    assert expected in hint


@pytest.mark.parametrize(
    ("check", "scope"),
    [
        ({"forbid_command": "git commit -m *WIP* -q"}, {"paths": ["web", "apps/*"]}),
        ({"forbid_command": "git commit -m -q"}, {}),
        ({"forbid_command": "git tag v*"}, {}),
        ({"forbid_command": "git commit *.env*"}, {}),
        ({"forbid_command": "rm *secret*"}, {}),
        ({"forbid_command": "git add *.env.*"}, {}),
        ({"forbid_command": "cat .env.*"}, {}),
        ({"forbid_command": "npm run test:*"}, {}),
        ({"forbid_command": "kubectl delete namespace *prod*"}, {}),
        ({"forbid_text": r"\s+$|^a$\n^b|\$x"}, {}),
        ({"forbid_tool": "mcp__db__{drop,wipe}_*|WebFetch"}, {}),
        (CREATE, {"paths": ["app/[id]/[...slug]/(shop)", "app/[user-id].tsx", "photos [2024]", ".pathrule"]}),
        (CREATE, {"paths": [".github"], "exclude": ["*.md"]}),
    ],
)
def test_a_sound_rule_gets_none(workspace, check, scope):
    assert hints(workspace, check, **scope) == []


def test_the_built_in_packs_get_none(workspace):
    packs = [fetch(PackSource(kind="builtin", location=name), workspace.root) for name in built_in_names()]
    assert [
        flaw for pack in packs for each in pack.bundles for flaw in blind_spots(workspace, each.record)
    ] == []


def test_an_edit_is_warned_only_if_it_touches_scope_or_checks_and_the_doctor_always(repo, workspace):
    hints(workspace, CREATE, paths=["snap"])
    assert change(workspace, "rule", paths=["snap/[0-9]*"]).hints
    assert not change(workspace, "rule", append="More.").hints
    notes = pathrule(repo.root, "doctor", "--json", code=None).json["notes"]
    assert [note["message"][:20] for note in notes if note["kind"] == "blind-spot"] == [
        "in rule rule, `[0-9]"
    ]


@pytest.mark.parametrize(
    ("scope", "path"),
    [
        ("*.py", "example.py"),
        ("src", "src/example.txt"),
        (".", "example.txt"),
        ("package.json", "package.json"),
    ],
)
def test_a_text_example_is_given_a_file_in_the_scope(repo, workspace, scope, path):
    rule = ("add", "rule", "Cover", "--path", scope, "--forbid-text", "no cover")
    assert pathrule(repo.root, *rule, "--breaks-text", "x # no cover", "--json").json["hints"] == []
    pathrule(repo.root, "edit", "cover", "--keeps-text", "x = 1", "--example-path", "b.py")
    assert pathrule(repo.root, "show", "cover", "--json").json["examples"] == {
        "breaks": [{"path": path, "text": "x # no cover"}],
        "keeps": [{"path": "b.py", "text": "x = 1"}],
    }


def test_a_text_that_is_given_as_a_command_is_pointed_out(repo, workspace):
    pathrule(repo.root, "add", "rule", "Cover", "--forbid-text", "no cover")
    assert "--keeps-text" in pathrule(repo.root, "edit", "cover", "--keeps", "x = 1").err
    assert "--breaks-text" in pathrule(repo.root, "edit", "cover", "--breaks", "x # no cover", code=2).err
    assert not pathrule(repo.root, "edit", "cover", "--keeps", "echo x > a.py").err
