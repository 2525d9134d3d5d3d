"""`pathrule import`, the first time and again."""

from unittest.mock import ANY

import pytest

from pathrule.clients.companions.generated import BEGIN, END
from pathrule.importing.selection import anything_to_import
from pathrule.records.provenance import unedited_sources
from pathrule.records.supporting import supporting_files
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.importing import CONFIG, long_text, outcomes, run_import, saved, snapshot

TOKEN = "ghp_" + "a1B2c3D4e5" * 4
KEY = "-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----"
STYLE = "Indent with tabs, and keep each line short enough to read."
STYLE_ID = "style-indent-tabs-keep-line"
SKILL = {
    ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ship\nallowed-tools: Read\n---\nSteps."
}


def rule(globs, body):
    return {".cursor/rules/style.mdc": f"---\nglobs: {globs}\n---\n{body}\n"}


def changes(report):
    return {name: outcome for name, outcome in outcomes(report).items() if outcome != "unchanged"}


def edit(repo, name, *arguments):
    pathrule(repo.root, "edit", name, *arguments)


def test_a_dry_run_shows_all_and_a_second_run_changes_nothing(repo):
    repo.write({**CONFIG, **SKILL, "CLAUDE.md": long_text(Style=STYLE, Safety="Never edit `gen/`.")})
    before = snapshot(repo)
    preview = pathrule(repo.root, "import", "--json", "--dry-run").json
    assert snapshot(repo) == before
    assert pathrule(repo.root, "import", "--json").json == {**preview, "dry_run": False, "hints": ANY}
    after = snapshot(repo)
    assert before.items() < after.items()
    again = pathrule(repo.root, "import", "--json").json
    assert (changes(again), again["suggestions"], snapshot(repo)) == ({}, [], after)
    assert unedited_sources(saved(repo)[STYLE_ID]) == ("CLAUDE.md",)


def test_the_text_report(repo):
    repo.write({**CONFIG, "a/AGENTS.md": "Never edit `gen/`.", ".clinerules/workflows/x.md": "Text."})
    out = pathrule(repo.root / "a", "import").out
    assert "a-instructions" in out and "skipped .clinerules/workflows/x.md" in out
    assert "do-not-edit-gen: a check could" in out and out.endswith("Records: 1 created.\n")


def test_records_follow_their_source(repo):
    run_import(
        repo, files={"CLAUDE.md": long_text(Style=STYLE, Old="Going away.", Queue="Jobs retry three times.")}
    )
    text = long_text(New="Just added.", Style="Spaces.", Jobs="Jobs retry three times.")
    assert changes(run_import(repo, files={"CLAUDE.md": text})) == {
        "guide-new": "created",
        STYLE_ID: "updated",
        "queue-jobs-retry-three-times": "updated",
        "guide-old": "deprecated",
    }
    records = saved(repo)
    assert (records[STYLE_ID].body, records["queue-jobs-retry-three-times"].title) == (
        "## Style\n\nSpaces.",
        "Guide: Jobs",
    )
    assert not changes(run_import(repo))
    run_import(repo, files={"CLAUDE.md": f"{text}\n## Old\n\nGoing away."})
    assert saved(repo)["guide-old"].status == "stable"


def test_text_trimmed_from_its_source_can_be_kept_in_force(repo):
    run_import(repo, files={"CLAUDE.md": long_text(Style=STYLE)})
    run_import(
        repo, files={"CLAUDE.md": long_text(Other="More text, so that the file is still too long for one.")}
    )
    edit(repo, STYLE_ID, "--status", "stable")
    assert changes(run_import(repo)) == {STYLE_ID: "detached"}
    assert not changes(run_import(repo)) and saved(repo)[STYLE_ID].status == "stable"


def test_an_edit_stays_and_a_clash_is_reported(repo):
    run_import(repo, files=rule("a/**", "One."))
    edit(repo, "style", "--body", "Mine.")
    assert not changes(run_import(repo)) and not unedited_sources(saved(repo)["style"])
    assert changes(run_import(repo, files=rule("a/**", "Two."))) == {"style": "conflict"}
    assert saved(repo)["style"].body == "Mine."
    run_import(repo, files=rule("a/**", "Mine."))
    assert unedited_sources(saved(repo)["style"])


def test_the_body_and_the_scope_follow_apart(repo):
    run_import(repo, files=rule("a/**", "One."))
    run_import(repo, files=rule("b/**", "One."))
    assert saved(repo)["style"].paths == ("b/**",)
    pathrule(repo.root, "move", "style", "c")
    edit(repo, "style", "--priority", "high")
    run_import(repo, files=rule("b/**", "Two."))
    record = saved(repo)["style"]
    assert (record.body, record.paths, record.priority) == ("Two.", ("c",), "high")
    assert changes(run_import(repo, files=rule("d/**", "Two."))) == {"style": "conflict"}


def test_copies_that_drift_apart_become_two_records(repo):
    run_import(repo, files={"a/AGENTS.md": "Same.", "b/AGENTS.md": "Same."})
    run_import(repo, files={"a/AGENTS.md": "Other."})
    assert {each.body: each.paths for each in saved(repo).values()} == {"Same.": ("b",), "Other.": ("a",)}


def test_a_renamed_source_keeps_its_record_and_a_deleted_one_leaves_it(repo):
    run_import(repo, files={"a/AGENTS.md": "Text."})
    (repo.root / "a").rename(repo.root / "b")
    assert changes(run_import(repo)) == {"a-instructions": "updated"}
    (repo.root / "b/AGENTS.md").unlink()
    assert changes(run_import(repo)) == {"a-instructions": "detached"}
    (record,) = saved(repo).values()
    assert (record.status, record.paths, unedited_sources(record)) == ("stable", ("b",), ())


def test_an_unreadable_source_changes_no_record(repo):
    run_import(repo, files={"CLAUDE.md": "Own. @a.md", "a.md": "Imported."})
    for file in ("a.md", "CLAUDE.md"):
        assert not changes(run_import(repo, files={file: "<<<<<<< HEAD\n"}))


def test_a_skill_follows_its_files(repo):
    run_import(
        repo, files={**SKILL, ".claude/skills/ship/a.txt": "A", "pkg/.claude/skills/ship/SKILL.md": "Other."}
    )
    assert set(saved(repo)) == {"ship", "pkg-ship"}
    (repo.root / ".claude/skills/ship/a.txt").rename(repo.root / ".claude/skills/ship/b.txt")
    assert changes(run_import(repo)) == {"ship": "updated"}
    assert list(supporting_files(saved(repo)["ship"])) == ["b.txt"]
    assert "allowed-tools: Read" in repo.read(".pathrule/skills/ship/SKILL.md")
    repo.write({".pathrule/skills/ship/b.txt": "Mine", ".claude/skills/ship/b.txt": "Theirs"})
    assert changes(run_import(repo)) == {"ship": "conflict"}


def test_personal_text_never_reaches_the_repository(repo):
    run_import(repo, files={"CLAUDE.md": "Shared.", "CLAUDE.local.md": "Private."})
    run_import(repo, files={".gitignore": "CLAUDE.md", "CLAUDE.md": "Shared. Private."})
    assert not any(b"Private" in path.read_bytes() for path in repo.root.glob(".pathrule/*/*.md"))
    assert [each.layer for each in saved(repo).values() if "Private" in each.body] == ["personal"] * 2


def test_personal_text_that_moves_to_a_shared_file_reaches_the_team(repo):
    run_import(repo, files={"CLAUDE.local.md": "Text."})
    (repo.root / "CLAUDE.local.md").rename(repo.root / "CLAUDE.md")
    assert [each["layer"] for each in run_import(repo)["records"]] == ["team"]


def test_a_personal_record_given_to_the_team_stays_as_it_was_given(repo):
    run_import(repo, files={"CLAUDE.local.md": "Text."})
    pathrule(repo.root, "move", "personal-instructions", "--to", "team")
    assert not changes(run_import(repo))
    run_import(repo, files={"CLAUDE.local.md": "Text.\nPrivate."})
    layers = {each.body: (each.layer, each.status) for each in saved(repo).values()}
    assert layers == {"Text.": ("team", "stable"), "Text.\nPrivate.": ("personal", "stable")}


@pytest.mark.parametrize("folder", ["app/[id]", "a, b", "{{cookiecutter.name}}", "née #1", "-"])
def test_a_folder_with_an_odd_name_keeps_its_scope(repo, folder):
    run_import(repo, files={f"{folder}/CLAUDE.md": "Alpha.", f"{folder}/.claude/skills/x/SKILL.md": "Beta."})
    inside, outside = (
        pathrule(repo.root, "context", "--json", path).out for path in (f"./{folder}/x.py", "b/x.py")
    )
    assert "Alpha" in inside and "Beta" in inside and "Alpha" not in outside and "Beta" not in outside


@pytest.mark.parametrize(
    ("line", "left"),
    [
        (f"Use `{TOKEN}` in CI.", "Use `ghp_<REDACTED>` in CI."),
        ("At db://me:x9Kq2mVz7L@host/a", "At db://me:<REDACTED>@host/a"),
        ("password = x9Kq2mVz7L$more too", "password = <REDACTED> too"),
        (KEY.format(f"{'a1B2c3D4' * 8}\n" * 60 + "e5F6=="), KEY.format("<REDACTED>")),
        (KEY.format(f"# {'a1B2c3D4' * 8}\n" * 3 + "# e5F6=="), KEY.format("# <REDACTED>")),
    ],
    ids=["token", "url", "password", "key", "commented key"],
)
def test_a_credential_costs_only_itself(repo, line, left):
    report = run_import(repo, files={"CLAUDE.md": f"{STYLE}\n\n{line}\n\nMore."})
    assert [each.body for each in saved(repo).values()] == [f"{STYLE}\n\n{left}\n\nMore."]
    (note,) = report["notes"]
    assert note["line"] >= 3 and "replaced by <REDACTED>" in note["reason"]
    assert changes(run_import(repo)) == {}


def test_a_credential_costs_a_skill_only_that_file(repo):
    files = {"SKILL.md": "Steps.", "a.sh": f"login {TOKEN}", "b.sh": "echo"}
    report = run_import(repo, files={f".claude/skills/x/{name}": text for name, text in files.items()})
    assert list(supporting_files(saved(repo)["x"])) == ["b.sh"]
    assert "a.sh is left out" in str(report["notes"]) and TOKEN not in str(report)


def test_a_skill_keeps_its_name_beside_a_rule(repo):
    run_import(repo, files={".claude/skills/deploy/SKILL.md": "Steps.", ".claude/rules/deploy.md": "Text."})
    assert saved(repo)["deploy"].type == "skill"


def test_instructions_in_a_folder_of_notes_keep_their_scope(repo):
    files = {"CLAUDE.md": "Own. @more.md", "more.md": "More.", "a.md": "A.", "b.md": "B."}
    files[".cursor/rules/c.mdc"] = "---\nglobs: api/**\n---\nC."
    report = run_import(repo, "docs", files={f"docs/{name}": text for name, text in files.items()})
    assert {each.body: each.paths for each in saved(repo).values()} == {
        **dict.fromkeys(["Own. @more.md", "More."], ("docs",)),
        **dict.fromkeys(["A.", "B."], ()),
        "C.": ("docs/api/**",),
    }
    assert "skipped" not in str(report["notes"])
    assert changes(run_import(repo)) == changes(run_import(repo, "docs")) == {}


def test_a_note_gets_a_scope_once_instructions_import_it(repo):
    run_import(repo, "docs", files={"docs/a.md": "A note."})
    run_import(repo, files={"api/CLAUDE.md": "@../docs/a.md"})
    assert [(each.body, each.paths) for each in saved(repo).values()] == [("A note.", ("api",))]


@pytest.mark.parametrize(
    "body", ["paths: a\nenforcement: strict\nchecks: none", "---\n\nText.", "\x1b[0m\x85\u2028x"]
)
def test_text_that_looks_like_a_header_is_saved_as_text(repo, body):
    run_import(repo, files=rule("a/**", body))
    assert [(each.body, each.enforcement) for each in saved(repo).values()] == [(body, "advisory")]


def test_a_path_limits_the_import_and_names_other_files(repo):
    files = {
        "CLAUDE.md": "Root.",
        "CONVENTIONS.md": "Named.",
        "tools/x/SKILL.md": "Skill.",
        **rule("a/**", "Rule."),
    }
    assert list(outcomes(run_import(repo, ".cursor/rules", files=files))) == ["style"]
    assert list(outcomes(run_import(repo, "CONVENTIONS.md"))) == ["conventions"]
    assert list(outcomes(run_import(repo, "tools/x/SKILL.md"))) == ["x"]
    report = run_import(repo, files={"CONVENTIONS.md": "Changed."})
    assert changes(report) == {"conventions": "updated", "project-instructions": "created"}


def test_a_package_is_read_for_its_instructions_and_a_folder_of_notes_as_a_store(repo):
    files = ["pkg/AGENTS.md", "pkg/README.md", "pkg/a.py", "notes/one.md", "notes/two.md"]
    repo.write({file: f"About {file}." for file in files})
    assert list(outcomes(run_import(repo, "pkg"))) == ["pkg-instructions"]
    assert list(outcomes(run_import(repo, "notes"))) == ["one", "two"]
    assert list(outcomes(run_import(repo))) == ["pkg-instructions"]
    assert "only instruction files" in pathrule(repo.root, "import", "notes", "--move", code=2).err


def test_a_client_is_not_told_again_what_it_loads_itself(repo):
    def heard(client):
        context = client.start().context
        return {word for word in ("Alpha", "Beta") if word in context}

    run_import(repo, files={"CLAUDE.md": "Alpha.\n\nBeta."})
    assert not heard(Claude(repo))
    assert "Alpha" in Claude(repo).subagent().hook("SubagentStart").context
    repo.write({"CLAUDE.md": "Beta."})
    assert not heard(Claude(repo))
    repo.write({"CLAUDE.md": "Alpha.\n\nBeta."})
    repo.commit()
    run_import(repo, "--move")
    assert heard(Claude(repo)) == {"Alpha", "Beta"}


def test_imported_text_names_both_the_loaded_file_and_its_holder(repo):
    run_import(repo, files={"CLAUDE.md": "@docs/a.md", "docs/a.md": "Text."})
    assert unedited_sources(saved(repo)["a"]) == ("CLAUDE.md", "docs/a.md")


def test_an_ignored_folder_is_imported_by_name_as_personal(repo):
    run_import(repo, ".cursor", files={".gitignore": ".cursor/", **rule("a/**", "One.")})
    run_import(repo, files=rule("a/**", "Two."))
    assert [(each.body, each.layer) for each in saved(repo).values()] == [("Two.", "personal")]


def test_a_committed_record_cannot_ask_for_an_ignored_file(repo):
    repo.record("memory", "bait", sources=[{"resource": "private.md", "digest": "0", "details": "0"}])
    run_import(repo, files={".gitignore": "private.md", "private.md": "Private."})
    assert [each.body for each in saved(repo).values()] == ["Text."]


@pytest.mark.parametrize(
    ("path", "message"), [("absent.md", "no file or folder"), ("../a.md", "copy it into")]
)
def test_a_bad_path(repo, path, message):
    repo.write({**CONFIG, "../a.md": "Text."})
    assert message in pathrule(repo.root, "import", path, code=2).err


def test_suggestions_are_drafts_that_work_once_approved(repo):
    text = "# Guide\n\nNever edit `gen/`.\n\n## `web/`\n\nUse hooks.\n"
    report = run_import(repo, files={"CLAUDE.md": text, "web/a.ts": "", "gen/a.ts": ""})
    names = {each["kind"]: each["id"] for each in report["suggestions"]}
    assert {saved(repo)[name].status for name in names.values()} == {"draft"}
    pathrule(repo.root, "check", "--command", "rm gen/a.ts")
    for name in names.values():
        edit(repo, name, "--status", "stable")
    pathrule(repo.root, "check", "--command", "rm gen/a.ts", code=1)
    pathrule(repo.root, "test")
    run_import(repo, files={"CLAUDE.md": text.replace("hooks", "signals")})
    in_force = {each.body: each.paths for each in saved(repo).values() if each.status == "stable"}
    assert in_force["## `web/`\n\nUse signals."] == ("web",) and len(in_force) == 3
    assert changes(run_import(repo, files={"CLAUDE.md": text})) == {names["path"]: "updated"}


def test_init_points_to_enforce_and_knows_what_is_imported(repo):
    repo.write({"AGENTS.md": f"{BEGIN}\nOurs.\n{END}\n"})
    assert not anything_to_import(repo.root)
    repo.write({"a/CLAUDE.md": "Text."})
    assert "pathrule enforce" in pathrule(repo.root, "init", "--client", "claude").out
    pathrule(repo.root, "import")
    assert not anything_to_import(repo.root)


@pytest.mark.parametrize("folder", ["~", "!x", "$HOME", "C:", "*", "{a,b}", " a", "a ", "a\\b", "{{name}}"])
def test_a_folder_whose_name_reads_like_a_pattern_keeps_its_scope(repo, folder):
    repo.write(
        {f"{folder}/AGENTS.md": STYLE, f"{folder}/.cursor/rules/ts.mdc": "---\nglobs: *.ts\n---\nZQTS"}
    )
    assert set(outcomes(run_import(repo)).values()) == {"created"}
    heard = Claude(repo).read(f"{folder}/a.ts").text
    assert STYLE in heard and "ZQTS" in heard
    assert Claude(repo).read("src/a.ts").text == ""
    assert changes(run_import(repo)) == {}


def test_a_stray_rule_that_is_named_applies_to_its_package(repo):
    stray = {"docs/.cursor/rules.mdc": "---\nalwaysApply: true\n---\nWrite plainly."}
    report = run_import(repo, "docs/.cursor/rules.mdc", files=stray)
    assert [record["paths"] for record in report["records"]] == [["docs"]]
    assert not [note for note in run_import(repo)["notes"] if note["kind"] == "skipped"]
