"""Imports, links, personal files, and what is left out."""

import shutil

import pytest

from pathrule.clients.companions.generated import BEGIN, END
from pathrule.clients.companions.text import rule_file
from tests.support.importing import notes, read_files, scopes


def test_an_import_takes_the_scope_of_its_importer(repo):
    files = {"a/CLAUDE.md": "See @../d/one.md, first.", "d/one.md": "@e/two", "d/e/two": "Two."}
    found = read_files(repo, files)
    assert scopes(found) == {"See @../d/one.md, first.": ("a",), "Two.": ("a",)}
    assert found.drafts[1].record.sources == ({"resource": "a/CLAUDE.md", "origin": "d/e/two"},)


def test_imports_stop_after_four_hops_and_at_loops(repo):
    chain = {f"{n}.md": f"Text {n}. @{n + 1}.md @1.md" for n in range(1, 6)}
    found = read_files(repo, {"AGENTS.md": "@1.md", **chain})
    assert [body[:6] for body in scopes(found)] == ["Text 1", "Text 2", "Text 3", "Text 4"]
    assert "5.md is left out: it is more than 4 imports away" in notes(found)


@pytest.mark.parametrize(
    "text",
    [
        "`@x.md`",
        "``a @x.md b``",
        "```\n@x.md\n```",
        "~~~\n@x.md\n~~~",
        "Code:\n\n    @x.md",
        "See `cat\n@x.md` here.",
        "Text <!-- @x.md --> here.",
        "me@x.md",
        "@scope/pkg",
        "@/components/button",
    ],
)
def test_what_is_no_import(repo, text):
    found = read_files(repo, {"CLAUDE.md": text, "x.md": "Other."})
    assert list(scopes(found)) == [text] and not found.notes


@pytest.mark.parametrize("text", ["See [@x.md](x.md).", "See [@x.md].", "- A ` here\n- @x.md and ` there"])
def test_an_import_among_markup_is_followed(repo, text):
    assert list(scopes(read_files(repo, {"CLAUDE.md": text, "x.md": "Other."}))) == [text, "Other."]


@pytest.mark.parametrize("rule", [".cursor/rules/a.mdc", ".kiro/steering/a.md", "docs/a.mdc"])
def test_an_imported_rule_is_one_record_without_its_header(repo, rule):
    found = read_files(repo, {"CLAUDE.md": f"@{rule}", rule: "---\nglobs: src/**\n---\nText."})
    assert [(draft.record.body, draft.record.paths) for draft in found.drafts] == [("Text.", (".",))]


def test_agents_md_keeps_its_comments_however_it_is_reached(repo):
    text = "<!-- Note.\n\n@x.md -->\n\n# Guide\n\nText."
    (draft,) = read_files(repo, {"AGENTS.md": text, "CLAUDE.md": "@AGENTS.md", "x.md": "Other."}).drafts
    assert (draft.record.title, draft.record.body) == ("Guide", text)


def test_imported_data_is_fenced(repo):
    found = read_files(repo, {"CLAUDE.md": "@a.toml", "a.toml": "# Not a heading\nx = 1\n"})
    assert list(scopes(found)) == ["```toml\n# Not a heading\nx = 1\n```"]


@pytest.mark.parametrize(
    ("files", "links"),
    [
        ({"CLAUDE.md": "@AGENTS.md\n"}, {}),
        ({"CLAUDE.md": "# CLAUDE.md\n\n@./AGENTS.md\n"}, {}),
        ({"CLAUDE.md": "AGENTS.md"}, {}),
        ({"CLAUDE.md": "Text.  \r\n\r\n"}, {}),
        ({}, {"CLAUDE.md": "AGENTS.md"}),
    ],
)
def test_one_record_names_each_file_that_a_client_loads(repo, files, links):
    (draft,) = read_files(repo, {"AGENTS.md": "Text.\n", **files}, links).drafts
    assert [source["resource"] for source in draft.record.sources] == ["AGENTS.md", "CLAUDE.md"]


def test_a_link_gives_the_scope_of_its_own_folder(repo):
    links = {"a/AGENTS.md": "../docs/README.md", "b/AGENTS.md": repo.root / "docs/README.md"}
    assert scopes(read_files(repo, {"docs/README.md": "Text."}, links)) == {"Text.": ("a", "b")}


@pytest.mark.parametrize(
    ("files", "links"),
    [
        ({}, {".claude/rules/x": "../../shared/rules", "shared/rules/again": "."}),
        ({}, {".claude": "shared"}),
        ({".claude/rules": "../shared/rules"}, {}),
    ],
)
def test_linked_folders(repo, files, links):
    found = read_files(repo, {"shared/rules/a.md": "---\npaths: api/**\n---\nText.", **files}, links)
    assert scopes(found) == {"Text.": ("api/**",)}


def test_nothing_outside_the_repository_is_read(repo, home):
    for folder in (repo.root.parent, home):
        (folder / "secret.md").write_text("Secret.", "utf-8")
    text = f"Own. @../secret.md @~/secret.md @{home.parent.as_posix()}/x.md @.git/config @out/secret.md"
    links = {"AGENTS.md": "../secret.md", ".claude/rules": home, "out": "..", "GEMINI.md": "GEMINI.md"}
    found = read_files(repo, {"CLAUDE.md": text, ".cursorrules": "../secret.md"}, links)
    assert list(scopes(found)) == [text]
    assert notes(found).count("leads out of the repository") == 7
    assert "leads into .git" in notes(found) and "loop" in notes(found)


def test_personal_text_stays_personal(repo):
    files = {
        ".gitignore": "mine.md\nb/CLAUDE.md\n",
        "CLAUDE.md": "Ours. @mine.md",
        "CLAUDE.local.md": "Local.",
        "b/CLAUDE.md": "Ignored.",
        "mine.md": "Mine.",
    }
    layers = {draft.record.body: draft.record.layer for draft in read_files(repo, files).drafts}
    assert layers == {"Ours. @mine.md": "team", **dict.fromkeys(["Local.", "Ignored.", "Mine."], "personal")}


def test_ignored_folders_and_other_repositories_are_passed_over(repo):
    repo.git("init", "-q", "inner")
    files = ["node_modules/x/CLAUDE.md", ".cursor/rules/a.mdc", "inner/CLAUDE.md"]
    found = read_files(repo, {".gitignore": "node_modules/\n.cursor/\n", **dict.fromkeys(files, "Text.")})
    assert not found.drafts
    assert notes(found).startswith("skipped .cursor: git ignores this folder")


def test_outside_git(repo):
    shutil.rmtree(repo.root / ".git")
    assert scopes(read_files(repo, {"a/CLAUDE.md": "A.", "node_modules/x/CLAUDE.md": "B."})) == {"A.": ("a",)}


def test_our_own_text_is_passed_over(repo):
    files = {
        "AGENTS.md": f"Before.\n\n{BEGIN}\nGenerated.\n{END}\n\nAfter.\n",
        ".cursor/rules/pathrule-rule-x.mdc": rule_file("alwaysApply: true", "Generated."),
        ".cursor/rules/renamed.mdc": rule_file("alwaysApply: true", "Generated."),
        ".pathrule/skills/x/AGENTS.md": "A supporting file.",
    }
    assert list(scopes(read_files(repo, files))) == ["Before.\n\nAfter."]


def test_only_block_comments_are_dropped(repo):
    kept = "One <!-- inline --> line.\n\n```\n<!-- in code -->\n```"
    found = read_files(
        repo, {"CLAUDE.md": f"<!-- a\n\n@x.md -->\n\n{kept}\n\n<!-- b --> Tail.", "x.md": "Other."}
    )
    assert list(scopes(found)) == [f"{kept}\n\n Tail."]
    assert "HTML comments" in notes(found)


@pytest.mark.parametrize(
    ("file", "content", "reason"),
    [
        ("a/CLAUDE.md", "<claude-mem-context>\n\n</claude-mem-context>\n", "claude-mem-context"),
        ("CLAUDE.md", "\n", "no text"),
        ("CLAUDE.md", b"\x89PNG\0\1\2\3\4\5\6\7\x08\x09", "not a text file"),
        ("CLAUDE.md", "x" * (2**20 + 1), "larger than the limit"),
        ("CLAUDE.md", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "merge conflict"),
        ("CLAUDE.md", "# Heading\n" * 2001, "limit of 2,000 headings"),
        (".claude/rules/a.md", "---\npaths: " + "a," * 1001 + "\n---\nText.", "limit of 1,000 patterns"),
        (".clinerules/workflows/a.md", "Text.", "not rules"),
        (".clinerules/hooks/PreToolUse", "Text.", "not rules"),
        (".cursor/rules/a.json", "{}", "not Markdown"),
        ("docs/guide/agents.md", "Text.", "a page of its own"),
        ("plugin/skills/x/SKILL.md", "Text.", "no tool looks"),
        (".claude/skills/x/SKILL.md", "---\nname: {{name}}\n---\nText.", "template"),
    ],
    ids=lambda value: value[:20],
)
def test_every_skipped_file_has_its_reason(repo, file, content, reason):
    found = read_files(repo, {file: content})
    assert not found.drafts
    assert notes(found).startswith(f"skipped {file}: ") and reason in notes(found)


def test_references_of_other_tools_stay_pointers(repo):
    files = {
        ".cursor/rules/a.mdc": "See [x](mdc:x.md).",
        ".kiro/steering/a.md": "#[[file:x.md]]",
        "x.md": "X.",
    }
    assert list(scopes(read_files(repo, files))) == ["See [x](mdc:x.md).", "#[[file:x.md]]"]


def test_a_section_found_twice_is_one_record_with_both_scopes(repo):
    files = {f"{name}/AGENTS.md": f"# {name}\n\nAbout {name}.\n\n## Style\n\nUse tabs.\n" for name in "ab"}
    assert scopes(read_files(repo, files)) == {
        "# a\n\nAbout a.": ("a",),
        "## Style\n\nUse tabs.": ("a", "b"),
        "# b\n\nAbout b.": ("b",),
    }


@pytest.mark.parametrize(
    ("name", "header", "other"),
    [
        (".cursor/rules/{}.mdc", "description: One", "description: Two"),
        (".claude/skills/{}/SKILL.md", "name: x\ndescription: d", "name: x\ndescription: d\nmodel: small"),
    ],
)
def test_a_copy_stays_if_only_its_own_header_has_some_text(repo, name, header, other):
    files = {name.format("a"): f"---\n{header}\n---\nText.", name.format("b"): f"---\n{other}\n---\nText."}
    found = read_files(repo, files)
    assert len(found.drafts) == 1
    assert [bool(source.why_it_stays) for source in found.sources.values()] == [False, True]


@pytest.mark.parametrize(
    ("file", "text", "meant"),
    [
        ("CLAUDE.md", "@docs/house style.md", "docs/house style.md"),
        ("CLAUDE.md", 'Read @"docs/house style.md" first.', "docs/house style.md"),
        ("CLAUDE.md", "@docs/house%20style.md", "docs/house style.md"),
        ("CLAUDE.md", "Style:@docs/tabs.md.", "docs/tabs.md"),
        ("CLAUDE.md", "@import docs/tabs.md", "docs/tabs.md"),
        ("CLAUDE.md", "@docs/tabs", "docs/tabs.md"),
        ("CLAUDE.md", "@docs/*.md", "docs"),
        ("pkg/AGENTS.md", "@docs/notes.txt", "docs/notes.txt"),
        (".cursorrules", "Follow @docs/tabs.md", "docs/tabs.md"),
    ],
)
def test_an_import_that_is_not_followed_is_reported(repo, file, text, meant):
    docs = dict.fromkeys(["docs/house style.md", "docs/tabs.md", "docs/notes.txt"], "Tabs.")
    assert f"{file}: the @ before {meant} is not followed" in notes(read_files(repo, {file: text, **docs}))


def test_followed_imports_people_and_packages_are_not_reported(repo):
    text = "@docs/tabs.md, `@docs/more.md`, me@docs/more.md, @docs and @docs/core"
    assert not notes(read_files(repo, {"CLAUDE.md": text, "docs/tabs.md": "Tabs.", "docs/more.md": "More."}))


def test_instructions_in_no_known_place_are_reported(repo):
    strays = [
        *("docs/.cursor/rules.mdc", "rules/a.mdc", ".github/a.instructions.md", "copilot-instructions.md"),
        *(".claude/rules.md", "a/.cursor/rules", ".cursorrules.md", ".roo/rules-code/a.md", ".rules"),
        *(".junie/guidelines.md", ".trae/rules/project_rules.md", ".goosehints", "AGENT.md"),
    ]
    others = ["docs/rules.md", "firestore.rules", "debian/rules", ".semgrep/rules/a.yml", "imported.mdc"]
    found = read_files(repo, {"CLAUDE.md": "@imported.mdc", **dict.fromkeys(strays + others, "Some text.")})
    assert {note.file for note in found.notes if note.kind == "skipped"} == set(strays)
