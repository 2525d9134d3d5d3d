"""Each tool's files get the scope that the tool gives them."""

import pytest

from tests.support.importing import notes, read_files

ALL, NONE = (".",), ()
CURSOR, CLAUDE, WINDSURF = ".cursor/rules/a.mdc", ".claude/rules/a.md", ".windsurf/rules/a.md"
COPILOT, CLINE, KIRO = ".github/instructions/a.instructions.md", ".clinerules/a.md", ".kiro/steering/a.md"

# The file, its header, the paths, and a part of the note ("" where there must be none).
FORMS = [
    (CURSOR, "globs: **/*.ts", ("**/*.ts",), ""),
    (CURSOR, "globs: *.ts,*.tsx", ("*.ts", "*.tsx"), "any depth"),
    (CURSOR, "description: Fix: the API\nglobs: api/**, b/*.{ts,tsx}", ("api/**", "b/*.{ts,tsx}"), ""),
    (CURSOR, "globs:\nalwaysApply: false", NONE, ""),
    (CURSOR, "globs: []", NONE, ""),
    (CURSOR, 'globs: "a/**, b/**"', ("a/**", "b/**"), "Cursor itself may not match"),
    (CURSOR, 'globs: ["a/**", b/**]', ("a/**", "b/**"), "Cursor itself may not match"),
    (CURSOR, "globs:\n  - a/**\n  - **/b", ("a/**", "**/b"), "Cursor itself may not match"),
    (CURSOR, "globs: a/**\nalwaysApply: true", ALL, ""),
    (CURSOR, "AlwaysApply: True # for now", ALL, ""),
    (CURSOR, "description: Releases", NONE, ""),
    (CURSOR, None, NONE, "no header"),
    (CURSOR, "globs: app/(shop)/**", ("app/(shop)/**",), ""),
    (CURSOR, 'globs: "a/**\nalwaysApply: false', ("a/**",), "line by line"),
    (".cursor/rules/web/a.mdc", "globs: a/**", ("a/**",), ""),
    ("pkg/.cursor/rules/a.mdc", "globs: *.ts, src/**", ("pkg/**/*.ts", "pkg/src/**"), "confined to pkg"),
    ("pkg/.cursor/rules/a.mdc", "globs: pkg/src/**", ("pkg/src/**",), "from the repository's root"),
    ("pkg/.cursor/rules/a.mdc", "alwaysApply: true", ("pkg",), "confined to pkg"),
    (".cursor/rules/a.md", "alwaysApply: true", NONE, "only .mdc"),
    (".Cursor/Rules/A.MDC", "Globs: a/**", ("a/**",), ""),
    (".cursorrules", None, ALL, ""),
    (CLAUDE, 'paths:\n  - "a/*.ts"\n  - "{b,c}/**"', ("a/*.ts", "{b,c}/**"), ""),
    (CLAUDE, "paths: **/*.ts, b/**", ("**/*.ts", "b/**"), ""),
    (CLAUDE, None, ALL, ""),
    (COPILOT, 'applyTo: "**/*.vb;**/*.resx"', ("**/*.vb", "**/*.resx"), "put commas"),
    (COPILOT, 'applyTo: "a/** | b/**; c/**;"', ("a/**", "b/**", "c/**"), "put commas"),
    (COPILOT, 'applyTo: "a/**，b/** or c/**"', ("a/**", "b/**", "c/**"), "put commas"),
    (COPILOT, 'applyTo: "a/*.{ts|tsx}"', ("a/*.{ts,tsx}",), "put commas"),
    (COPILOT, 'applyTo: "a/*.@(ts|tsx);b/**"', ("a/*.{ts,tsx}", "b/**"), "put commas"),
    (CLAUDE, "globs: a/**", ALL, "ignores `globs`"),
    (CLAUDE, "trigger: manual", ALL, "ignores `trigger`"),
    (CLAUDE, "paths: a/**\nglobs: b/**", ("a/**",), ""),
    (CLAUDE, 'paths:\n  - "scans [old/**"\n  - lib/**', ("lib/**",), "unclosed ["),
    (CLAUDE, "paths:\n  - 'photos \\[2024/**'", ("photos [2024/**",), ""),
    (CLAUDE, 'paths:\n  - "photos \\[2024\\]/**"', ("photos [2024]/**",), ""),
    (CLAUDE, "paths: src/[abc/**, lib/*.{a,b}", ("lib/*.{a,b}",), "unclosed ["),
    (CLAUDE, "paths: []", NONE, "gives no pattern"),
    (CLAUDE, "paths: [a/**, b/**\ndescription: x", ("a/**", "b/**"), "line by line"),
    (CLAUDE, "paths: ../other/**", NONE, "outside the repository"),
    (CLAUDE, "paths: a/" + "{a,b}" * 11, NONE, "over 1000 patterns"),
    (CLAUDE, "paths: /a/**, ./b/, c\\d\\*.py", ("a/**", "b", "c/d/*.py"), ""),
    (CLAUDE, "paths: /*.ts", ("./*.ts",), ""),
    (CLAUDE, "paths: a/*.[jt]s, v[1-3]/**", ("a/*.{j,t}s", "v{1,2,3}/**"), ""),
    (CLAUDE, "paths: app/[id]/**, app/[[...all]]/**", ("app/[id]/**", "app/[[...all]]/**"), "read as a name"),
    (CLAUDE, 'paths: ["a/*.{ts, tsx}"]', ("a/*.{ts,tsx}",), ""),
    (CLAUDE, "paths: v{1..3}/**, {08..10}/{a..b}", ("v{1,2,3}/**", "{08,09,10}/{a,b}"), ""),
    (CLAUDE, "paths: v{1..99999}/**, b/**", ("b/**",), "over 1000 patterns"),
    (CLAUDE, "paths: a/*.ts?(x)", ("a/*.ts{x,}",), ""),
    (CLAUDE, "paths:\n  a/**\n  my docs/** # why", ("a/**", "my docs/**"), ""),
    (CLAUDE, "paths:\n  **/*.ts,\n  **/*.js", ("**/*.ts", "**/*.js"), ""),
    (CLAUDE, "paths: >\n  a/**\n  b/**", ("a/**", "b/**"), ""),
    (CLAUDE, "paths: a/** b/**", ("a/** b/**",), "put commas between"),
    (CLAUDE, "paths: ['!a/!(b)', c/**]", ("c/**",), "negated twice"),
    (CLAUDE, "paths: a/*.@(ts|tsx)", ("a/*.{ts,tsx}",), ""),
    (CLAUDE, "paths: Dockerfile", ("**/Dockerfile",), "any depth"),
    (CLAUDE, "paths: a/**\nowner: me", ("a/**",), "not kept: owner"),
    (".claude/rules/web/a.md", None, ALL, ""),
    (".devin/rules/a.md", "trigger: glob\nglobs: **/*.js", ("**/*.js",), ""),
    (WINDSURF, 'trigger: glob\nglobs: "a/**,b/**"', ("a/**", "b/**"), ""),
    (WINDSURF, "trigger: Always_On\nglobs: a/**", ALL, ""),
    (WINDSURF, "trigger: model_decision\nglobs: a/**", NONE, ""),
    (WINDSURF, "trigger: manual", NONE, ""),
    (WINDSURF, "trigger: glob", NONE, "gives no pattern"),
    (WINDSURF, None, NONE, "no `trigger`"),
    (".windsurfrules", None, ALL, ""),
    (".github/copilot-instructions.md", None, ALL, ""),
    ("pkg/.github/copilot-instructions.md", None, ("pkg",), "confined to pkg"),
    (COPILOT, "applyTo: **", ALL, ""),
    (
        COPILOT,
        "applyTo: '**/*.ts,**/*.tsx'\nexcludeAgent: code-review",
        ("**/*.ts", "**/*.tsx"),
        "excludeAgent",
    ),
    (COPILOT, "description: Releases", NONE, ""),
    (".github/instructions/web/a.instructions.md", "applyTo: a/**", ("a/**",), ""),
    (".github/instructions/a.md", "applyTo: a/**", NONE, "only .instructions.md"),
    (".clinerules/a.txt", None, ALL, ""),
    (".clinerules", None, ALL, ""),
    (".cline/rules/a.md", 'paths: ["a/*.{ts,js}"]', ("a/*.{ts,js}",), ""),
    (CLINE, "paths: []", NONE, "gives no pattern"),
    (CLINE, "paths:\n  - **/*.ts", ("**/*.ts",), "Cline applies the rule everywhere"),
    (KIRO, None, ALL, ""),
    (KIRO, "inclusion: always", ALL, ""),
    (KIRO, "inclusion: fileMatch\nfileMatchPattern: 'a/**/*.ts'", ("a/**/*.ts",), ""),
    (KIRO, "inclusion: fileMatch\nfileMatchPattern:\n  - a/**\n  - b/**", ("a/**", "b/**"), ""),
    (KIRO, "inclusion: auto\ndescription: Releases", NONE, ""),
    (KIRO, "inclusion: manual", NONE, ""),
    (KIRO, "inclusion: sometimes", NONE, "unknown"),
    ("CLAUDE.md", None, ALL, ""),
    (".claude/CLAUDE.md", None, ALL, ""),
    ("a/b/GEMINI.md", None, ("a/b",), ""),
    ("a/.claude/CLAUDE.md", None, ("a",), ""),
    ("a/AGENTS.override.md", None, ("a",), ""),
    ("a/Claude.md", None, ("a",), "letter case"),
    ("tests/fixtures/x/AGENTS.md", None, ("tests/fixtures/x",), "may be a sample"),
    ("assets/.windsurfrules", None, ("assets",), "may be a sample"),
]


@pytest.mark.parametrize(("file", "header", "paths", "note"), FORMS)
def test_scope(repo, file, header, paths, note):
    found = read_files(repo, {file: "Text.\n" if header is None else f"---\n{header}\n---\nText.\n"})
    assert [(draft.record.body, draft.record.paths) for draft in found.drafts] == [("Text.", paths)]
    assert note in notes(found) if note else not found.notes


@pytest.mark.parametrize(
    ("patterns", "paths", "exclude"),
    [
        ("src/**, !src/gen/**", ("src/**",), ("src/gen/**",)),
        ("'!vendor/**'", ALL, ("vendor/**",)),
        ("src/*", ("src/*",), ("src/*/*",)),
        ("src/*, src/api/**", ("src/*", "src/api/**"), ()),
        ("p/*/src/*, p/*/test/*", ("p/*/src/*", "p/*/test/*"), ("p/*/src/*/*", "p/*/test/*/*")),
        ("**/api/*", ("**/api/*",), ("**/api/*/*",)),
        ("src/**/*", ("src/**/*",), ()),
        ("src/**/!(*.test).ts, lib/**", ("src/**/*.ts", "lib/**"), ("src/**/*.test.ts",)),
        ("'!(a|b)/**'", ("*/**",), ("{a,b}/**",)),
    ],
)
def test_exclusions(repo, patterns, paths, exclude):
    (draft,) = read_files(repo, {CLAUDE: f"---\npaths: {patterns}\n---\nText.\n"}).drafts
    assert (draft.record.paths, draft.record.exclude) == (paths, exclude)


@pytest.mark.parametrize(
    ("patterns", "file", "paths", "note"),
    [
        ("src/[ab]/**", "src/a/x.ts", ("src/{[ab],a,b}/**",), ""),
        ("src/[abc].ts", "src/a.ts", ("src/{[abc],a,b,c}.ts",), ""),
        ("app/[id]/**", "app/[id]/page.ts", ("app/[id]/**",), ""),
        ("Dockerfile", "Dockerfile", ("**/Dockerfile",), "any depth"),
        ("src", "src/a.ts", ("src",), ""),
        ("**/api/*", "api/v1/api/a.ts", ("**/api/*",), "would lose api/v1/api/a.ts"),
        ("src/*, **/*.ts", "src/a.ts", ("src/*", "**/*.ts"), "also reaches `src/*/*`"),
        ("a/!(b).ts, */b.ts", "a/b.ts", ("a/*.ts", "*/b.ts"), "also reaches `a/b.ts`"),
    ],
)
def test_a_pattern_misses_none_of_its_files(repo, patterns, file, paths, note):
    found = read_files(repo, {CLAUDE: f"---\npaths: {patterns}\n---\nText.\n", file: ""})
    assert [(draft.record.paths, draft.record.exclude) for draft in found.drafts] == [(paths, ())]
    assert note in notes(found) if note else not found.notes


@pytest.mark.parametrize(
    ("text", "body", "paths", "note"),
    [
        (
            "---\nglobs:\n---\n---\nglobs: a/**\n---\nText.",
            "---\nglobs: a/**\n---\nText.",
            NONE,
            "second header",
        ),
        ("---\nglobs: a/**\n\nText.", "Text.", ("a/**",), "never closed"),
        ("---\nSome words.\n---\nText.", "---\nSome words.\n---\nText.", NONE, "is no header"),
        ("---\nImportant: words\n---\nText.", "---\nImportant: words\n---\nText.", NONE, "is no header"),
        ("---\n# Title\n---\nText.", "---\n# Title\n---\nText.", NONE, "is no header"),
        ("---\ndescription: Only this\nglobs: a/**\n---\n", "Only this", ("a/**",), ""),
    ],
)
def test_odd_headers_lose_no_text(repo, text, body, paths, note):
    found = read_files(repo, {CURSOR: text})
    assert [(draft.record.body, draft.record.paths) for draft in found.drafts] == [(body, paths)]
    assert note in notes(found)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_however_it_was_saved(repo, encoding, newline):
    text = "---\nglobs: café/**\n---\n# Crème\n\nUse “this” – not that.\n"
    found = read_files(repo, {CURSOR: text.replace("\n", newline).encode(encoding)})
    record = found.drafts[0].record
    assert (record.title, record.body, record.paths) == (
        "Crème",
        "# Crème\n\nUse “this” – not that.",
        ("café/**",),
    )
    assert bool(found.notes) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("text", "encoding"), [("Всегда запускай тесты", "cp1251"), ("Před změnou", "cp1250")]
)
def test_another_code_page_is_named(repo, text, encoding):
    found = read_files(repo, {"CLAUDE.md": text.encode(encoding)})
    assert "may be misread as Windows-1252" in notes(found)


def test_a_mark_that_a_file_has_in_its_name_splits_nothing(repo):
    files = {COPILOT: '---\napplyTo: "Terms and conditions/**"\n---\nText.', "Terms and conditions/a.md": ""}
    assert [each.record.paths for each in read_files(repo, files).drafts] == [("Terms and conditions/**",)]
