import json
from pathlib import Path

import pytest

from pathrule.enforcing.directives import Directive
from pathrule.enforcing.drafting.files import _USUAL_MAKERS
from pathrule.enforcing.drafting.plain import plain_candidates
from pathrule.enforcing.proving import prove
from pathrule.enforcing.sentences import sentences_in
from pathrule.importing.instructions.repo_files import RepoFiles
from pathrule.workspace import Workspace

FILES = [
    *(
        "src/gen/a.ts",
        "src/api/a.py",
        "src/api/b.py",
        "src/c.py",
        "tests/test_a.py",
        "db/tasks.json",
        "yarn.lock",
    ),
    *("core/lib.rs", "cmd/main.go", "docs/GUIDE.md", ".github/workflows/ci.yml"),
]
TREE = RepoFiles(Path(), FILES)
WRITES = ["create", "modify", "delete"]


@pytest.fixture
def drafted(repo):
    """Gives the drafts for a text. Each must be proved."""
    repo.write({".pathrule/config.toml": ""})

    def drafts(text, scope=(".",)):
        directives = [
            Directive(
                each.text,
                "AGENTS.md",
                1,
                scope,
                heading=each.heading,
                lead=each.lead,
                context=each.context,
                quote=each.quote,
            )
            for each in sentences_in(text)
        ]
        proofs = prove(Workspace.find(repo.root), plain_candidates(directives, TREE), commits=0)
        assert [fault for proof in proofs for fault in proof.faults] == []
        return [proof.draft for proof in proofs]

    return drafts


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Never edit `src/gen/`.", ("src/gen",)),
        (
            "- **Do not** manually modify `src/gen/**` or `yarn.lock` — they are generated",
            ("src/gen/**", "yarn.lock"),
        ),
        ("**Warning:** DO NOT EDIT THE db/tasks.json FILE. It is managed.", ("db/tasks.json",)),
        ("Never edit files in src/gen by hand.", ("src/gen",)),
        ("Don’t touch `tasks.json`", ("db/tasks.json",)),
        ("You must not change `dist/`", ("dist",)),
        ("Never edit `**/*.pb.go`", ("**/*.pb.go",)),
        ("Never read `.env`", (".env",)),
        ("`src/gen` is generated; do not edit it.", ("src/gen",)),
        ("Files in `src/gen` must not be modified.", ("src/gen",)),
        ("Don't modify generated files: `src/gen/`", ("src/gen",)),
        ("## Don't\n\n- Edit `yarn.lock`", ("yarn.lock",)),
        ("Never call `print()`.", ("*.py",)),
        ("In `src/api`, never call `print()`.", ("src/api/**/*.py",)),
        ("## Tests\nNever call `time.sleep()`.", ("**/tests/**/*.py", "test_*.py")),
        ("After changing `db/tasks.json`, run `make tasks`.", ("db/tasks.json",)),
    ],
)
def test_scopes(drafted, text, paths):
    assert [each.paths for each in drafted(text)] == [paths]


@pytest.mark.parametrize(
    ("text", "checks"),
    [
        ("Do not run `npm install`; use `pnpm install`.", [{"forbid_command": "npm install|i"}]),
        ("Never run git push --force.", [{"forbid_command": "git push --force|-f"}]),
        ("Do not run terraform apply, ever.", [{"forbid_command": "terraform apply"}]),
        ("Use pnpm instead of npm or yarn.", [{"forbid_command": "npm"}, {"forbid_command": "yarn"}]),
        ("ONLY use uv, NEVER pip", [{"forbid_command": "pip"}]),
        ("| Use | Instead of |\n|-|-|\n| `pnpm` | `yarn` |", [{"forbid_command": "yarn"}]),
        (
            "Never run `pytest`. Use `uv run pytest`.",
            [{"forbid_command": "pytest", "unless_command": "uv run pytest"}],
        ),
        (
            "Never run `pnpm test`; run `pnpm test <file>`.",
            [{"forbid_command": "pnpm test", "unless_command": "pnpm test *"}],
        ),
        ("Never push directly to `main`.", [{"forbid_command": "git push", "branch": "main"}]),
        ("Do not create pull requests.", [{"forbid_command": "gh pr create"}]),
        ("Do not skip hooks with `--no-verify`.", [{"forbid_command": "git commit|push --no-verify"}]),
        ("Never hand-edit `src/gen`.", [{"protect": WRITES, "unless_command": _USUAL_MAKERS}]),
        ("Never edit `src/gen` - run `make gen`", [{"protect": WRITES, "unless_command": "make gen"}]),
        ("No `dbg!` calls.", [{"forbid_syntax": "dbg!($$$)"}]),
        ("Avoid `any`.", [{"forbid_syntax": {"kind": "predefined_type", "regex": "^any$"}}]),
        (
            "Use `pathlib` instead of `os.path`.",
            [{"forbid_syntax": {"pattern": "$A", "regex": r"^os\.path$"}}],
        ),
        ("Never add `# noqa`.", [{"forbid_text": r"#\s*noqa(?![\w/-])"}]),
        ("Keep files under 300 lines.", [{"max_lines": 300}]),
        ("Before committing:\n- [ ] `make lint`", [{"require_run": "make lint", "before": "git commit"}]),
        (
            "Before pushing, run:\n```sh\nmake lint  # quick\n```",
            [{"require_run": "make lint", "before": "git push"}],
        ),
        ("Read `docs/GUIDE.md` before making changes.", [{"require_read": "docs/GUIDE.md"}]),
        ("Commit messages must not contain `WIP`.", [{"forbid_message": "WIP"}]),
    ],
)
def test_checks(drafted, text, checks):
    (rule,) = drafted(text)
    assert json.loads(json.dumps([check.render() for check in rule.checks])) == checks


@pytest.mark.parametrize(
    ("text", "enforcement"),
    [
        ("Never call `fmt.Println()`.", "strict"),
        ("Outside tests, never call `.unwrap()`.", "strict"),
        ("Never use `pull_request_target` in workflows.", "strict"),
        ("Never run `git push` unless asked.", "ask"),
        ("Prefer `#[expect(...)]` to `#[allow(...)]`.", "advisory"),
        ("PR titles must follow Conventional Commits.", "strict"),
        ("Never add yourself as a co-author.", "strict"),
        ("Never force-push.", "strict"),
        ("Avoid:\n- `git stash`", "advisory"),
        ("Always use `pnpm`.", "strict"),
        ("Never import from `lodash`.", "strict"),
    ],
)
def test_enforcement_follows_the_words(drafted, text, enforcement):
    assert [each.enforcement for each in drafted(text)] == [enforcement]


@pytest.mark.parametrize(
    "text",
    [
        "Never edit `src/gen` during a release",
        "During a release, never edit `src/gen`.",
        "When releasing:\n- Never edit `src/gen`.",
        "Never edit `src/gen` without updating `docs/GUIDE.md`.",
        "Never run `git push` on a Friday",
        "Never run `git checkout --`",
        "Do not use make for this.",
        "If you do not edit `src/gen`, nothing happens.",
        "These tools do not modify `src/gen`.",
        "Do not run `dev` or `build`",
        "Don't use `else` blocks",
        "Never modify `process.env`",
        "Never change `main`",
        "Never edit and/or delete",
        "Do not run `make <target>`",
        "Never edit `../other/`",
        "For JSON, use `jq`, not `python`.",
        "Evals must be run with `pnpm test-ai` (not `pnpm test`)",
        "Do not use Conventional Commits.",
        "Never push to `upstream`.",
        "Before committing:\n- Run `npm install` (or `npm ci`)",
        "Do not run `make lint` before committing.",
        "If you touch the parser, run `make fuzz` before committing.",
        "## Do's and Don'ts\n- Use `make lint`",
        "```\nNever edit `src/gen`\n```",
        "<!-- Never edit `src/gen` -->",
    ],
)
def test_what_no_check_fits(drafted, text):
    assert not drafted(text)


def test_names_are_looked_for_in_the_folder_of_the_file(drafted):
    assert drafted("Never edit `gen/`.", ("src",))[0].paths == ("src/gen",)
