import pytest

from tests.support.cli import pathrule

WRITES = ["create", "modify", "delete"]
RULES = {
    "generated": (
        {"paths": ["src/generated"], "checks": [{"protect": WRITES, "unless_command": "make generate"}]},
        [
            {"command": "sed -i s/a/b/ src/generated/api.ts"},
            {"path": "src/generated/new.ts", "text": "x"},
            {"command": "rm -rf src"},
            {"command": "touch src/generated/a.md"},
            {"command": "rm src/generated/*.ts"},
            {"command": "cd src/generated && mv api.ts ../api.ts"},
            {"command": "cp a.ts src/generated/"},
        ],
        [{"command": "make generate"}, {"command": "cat src/generated/api.ts > copy.ts"}],
    ),
    "migrations": (
        {"paths": ["db"], "checks": [{"protect": ["modify", "delete"], "committed_only": True}]},
        [
            {"command": "echo x >> db/1.sql"},
            {"path": "db/1.sql", "operation": "delete"},
            {"path": "db/1.sql"},
        ],
        [{"command": "cp db/1.sql db/2.sql"}, {"path": "db/2.sql", "text": "x"}],
    ),
    "secrets": (
        {"paths": ["**/.env", "Secretfile"], "checks": [{"protect": ["read"]}]},
        [
            {"command": "cat api/.env"},
            {"path": "Secretfile", "operation": "read"},
            {"command": "cat Secretfile"},
        ],
        [{"command": "cat .env.example"}],
    ),
    "text": (
        {"paths": ["*.py"], "checks": [{"forbid_text": r"print\("}, {"require_text": "SPDX"}]},
        [{"path": "a.py", "text": "SPDX print()"}, {"path": "a.py", "text": "x"}],
        [{"path": "a.py", "text": "SPDX"}, {"path": "a.md", "text": "print()"}],
    ),
    "commands": (
        {"paths": ["web"], "checks": [{"forbid_command": "npm install"}, {"forbid_tool": "mcp__db__*"}]},
        [{"command": "cd web && npm install"}, {"command": "npm install x"}, {"tool": "mcp__db__drop"}],
        [{"command": "cd web && pnpm install"}, {"tool": "Read"}],
    ),
}


@pytest.mark.parametrize("name", RULES)
def test_right_examples_hold_and_swapped_ones_all_fail(repo, name):
    fields, breaks, keeps = RULES[name]
    repo.record("rule", name, examples={"breaks": breaks, "keeps": keeps}, status="draft", **fields)
    total = len(breaks) + len(keeps)
    assert f"{total} of {total} examples hold" in pathrule(repo.root, "test").out
    repo.record("rule", name, examples={"breaks": keeps}, **fields)
    failures = pathrule(repo.root, "test", name, "--json", code=None).json["findings"]
    creations = 2 if name == "migrations" else 0  # They would break the rule if the file were there.
    assert len(failures) == len(keeps) - creations


def test_a_failure_names_the_file_the_example_and_the_cause(repo):
    repo.record(
        "rule", "r", checks=[{"forbid_command": "npm"}], examples={"keeps": [{"command": "npm test"}]}
    )
    repo.record("rule", "bare", checks=[{"forbid_command": "yarn"}])
    text = pathrule(repo.root, "test", code=1).out
    assert ".pathrule/rules/r.md: `npm test` is listed under `keeps`, but running `npm test` fails" in text
    assert "no examples: bare" in text


def test_an_example_makes_no_file_outside_its_scratch_folder(repo, tmp_path):
    examples = [{"command": f"cd ../.. && rm {tmp_path}/a > {tmp_path}/b"}, {"path": str(tmp_path / "c")}]
    (tmp_path / "b").touch()
    repo.record("rule", "r", checks=[{"protect": WRITES}], examples={"keeps": examples})
    pathrule(repo.root, "test", code=None)
    assert {path.name for path in tmp_path.iterdir()} == {"b", repo.root.name}


def test_a_rule_whose_examples_fail_is_refused(repo):
    repo.write({".pathrule/config.toml": "format = 1\n"})
    add = ("add", "rule", "Use pnpm", "--strict", "--forbid-command", "npm install", "--body", "Use pnpm.")
    assert "`npm ci` is listed under `breaks`" in pathrule(repo.root, *add, "--breaks", "npm ci", code=2).err
    assert not (repo.root / ".pathrule/rules/use-pnpm.md").exists()
    pathrule(repo.root, *add, "--breaks", "npm install x", "--keeps", "pnpm install")
    assert "fail" in pathrule(repo.root, "edit", "use-pnpm", "--forbid-command", "pnpm", code=2).err


def test_an_example_reads_no_file_outside_its_scratch_folder(repo, tmp_path):
    (tmp_path / "secret").write_text("ZQOUTSIDE", "utf-8")
    examples = {"keeps": [{"command": f"npm install $(cat {tmp_path}/secret)"}]}
    repo.record("rule", "r", checks=[{"forbid_command": "npm install"}], examples=examples)
    assert "ZQOUTSIDE" not in pathrule(repo.root, "test", code=1).out
