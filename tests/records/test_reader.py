from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathrule.checks.kinds import new_check
from pathrule.records.model import Example, Signoff
from tests.support.records import parse, parse_header, seeded

PROTECT = "checks: [{protect: [read]}]"


@pytest.mark.parametrize(
    ("header", "paths"),
    [
        ("title: x", (".",)),
        ("paths: []", ()),
        ("paths: /", (".",)),
        ("Paths: .\\services\\billing\\", ("services/billing",)),
        ('paths: "src\\new\\api"', ("src/new/api",)),
        ('paths: ["src\\utils", "caf\\u00e9"]', ("src/utils", "café")),
        ("paths: /src/, ./lib", ("src", "lib")),
        ("paths: *.ts", ("*.ts",)),
        ("paths: **/*.{ts,tsx}, docs # why", ("**/*.{ts,tsx}", "docs")),
        ("paths: [/*.ts, ./*.js]", ("./*.ts", "./*.js")),
        ("paths: [app/[id], app/(shop)]", ("app/[id]", "app/(shop)")),
        ("paths: app/\\[id\\]", ("app/[id]",)),
        ("paths: [id]/page.tsx", ("[id]/page.tsx",)),
        ("paths: [[id]]", ("[id]",)),
        ("paths: {web,api}", ("{web,api}",)),
        ("paths: {web,api}/src", ("{web,api}/src",)),
        ("paths: [\n  *.ts, # typed\n  @scope/a,\n]", ("*.ts", "@scope/a")),
        ("paths:\n- *.ts\n- no\n- 1.10", ("*.ts", "no", "1.10")),
        ("paths:\n\t- a\n\t- b", ("a", "b")),
        ("paths:\n  *.ts", ("*.ts",)),
        ("paths: |\n  a\n  b", ("a", "b")),
        ("paths: \"a\", 'b'", ("a", "b")),
        ("paths: ['a,b']", ("a,b",)),
        ("paths:\n  gen\n  my docs\ntitle: x", ("gen", "my docs")),
        ("paths:\n  *.ts\n  *.js", ("*.ts", "*.js")),
        ("paths: >\n  a\n  b\ntitle: x", ("a", "b")),
        ("paths: [\n  a\n  b\n]", ("a", "b")),
        ("paths:\n  * a\n  * b", ("a", "b")),
        ("paths: - gen", ("gen",)),
        ('paths: *.md, "gen"', ("*.md", "gen")),
        ("paths: [“a”, `b`]", ("a", "b")),
        ("paths: `a`, `b`", ("a", "b")),
        ("paths:\n  - *.ts #generated, mostly", ("*.ts",)),
        ("paths: [*.ts, a] #generated", ("*.ts", "a")),
        ("paths: ['-a', '`b`', 'c #1']", ("-a", "`b`", "c #1")),
        ("title: x\npaths:src", ("src",)),
        ("title:\xa0x\npaths:\xa0[a,\xa0b]", ("a", "b")),
        ("title:\xa0x\npaths:\xa0\n\xa0\xa0-\xa0a\xa0b", ("a\xa0b",)),
        ("  title: a: b\n  paths: src", ("src",)),
        ("shared: &s [a]\npaths: *s", ("a",)),
        ("metadata:\n  paths: a", ("a",)),
        ("paths: a\nowner: me\nresource: x\npatch: 1", ("a",)),
    ],
)
def test_paths_are_read_as_typed(header, paths):
    record, problems = parse_header(header)
    assert (record.paths, problems) == (paths, [])


@pytest.mark.parametrize(
    ("header", "field", "value"),
    [
        ("Title: Money: whole cents", "title", "Money: whole cents"),
        ("title: no", "title", "no"),
        ("title: [WIP]", "title", "[WIP]"),
        ("title: [WIP] Don't", "title", "[WIP] Don't"),
        ("title: `make` first", "title", "`make` first"),
        ('title: "Done" means merged', "title", '"Done" means merged'),
        ("title: Fix #12 first # a comment", "title", "Fix #12 first"),
        ("description: Use when: a\n  or b", "description", "Use when: a or b"),
        ("checks: {forbid_tool: `Web*`}", "checks", (new_check("forbid_tool", "Web*"),)),
        ("checks:\n- forbid_command: “git push” #why", "checks", (new_check("forbid_command", "git push"),)),
        ("checks:\n- forbid_command: - git push", "checks", (new_check("forbid_command", "git push"),)),
        ("checks:\n- forbid_command: * --force", "checks", (new_check("forbid_command", "* --force"),)),
        ("priority: HIGH", "priority", "high"),
        ("tags: a, no", "tags", ("a", "no")),
        ("Stale-After: 2030-01-31", "stale_after", "2030-01-31T00:00:00Z"),
        ("links: {depends_on: a}", "links", {"depends_on": ("a",)}),
        ("links: [a, b]", "links", {"related": ("a", "b")}),
        ("links:\n  see: [[a]]", "links", {"see": ("a",)}),
        ("verified: {by: me, at: 2030-01-01}", "verified", (Signoff("me", "2030-01-01"),)),
        ("sources: [a.md]", "sources", ({"resource": "a.md"},)),
        (
            "examples: {keeps: [ls], breaks: {path: a}}",
            "examples",
            (Example(True, path="a"), Example(False, "ls")),
        ),
    ],
)
def test_other_fields_are_read_as_typed(header, field, value):
    record, problems = parse_header(header)
    assert (getattr(record, field), problems) == (value, [])


@pytest.mark.parametrize(
    ("typed", "pattern"),
    [
        (r'"\bfoo\b"', r"\bfoo\b"),
        (r'"console\.log\("', r"console\.log\("),
        (r'"a\\.b"', r"a\.b"),
        ("!important", "!important"),
        ("[A-Z]{3}", "[A-Z]{3}"),
        ("color: #fff", "color: #fff"),
        (": any", ": any"),
        ("@ts-ignore", "@ts-ignore"),
        ("TODO # a comment", "TODO"),
    ],
)
def test_regular_expressions_keep_their_meaning(typed, pattern):
    record, problems = parse_header(f"checks:\n  - forbid_text: {typed}")
    assert (record.checks, problems) == ((new_check("forbid_text", pattern),), [])


@pytest.mark.parametrize(
    ("header", "field", "value", "line"),
    [
        ("path: src", "paths", ("src",), 2),
        ("title: x\npahts: src", "paths", ("src",), 3),
        ("globs: *.ts", "paths", ("*.ts",), 2),
        ("include: src", "paths", ("src",), 2),
        ("paths:", "paths", (), 2),
        ("paths:\n  -gen", "paths", ("gen",), 3),
        ("paths: *.ts *.js", "paths", ("*.ts *.js",), 2),
        ("paths: [a]\n owner: me", "paths", ("[a]", "owner: me"), 2),
        ("paths: a\nglobs: b", "paths", ("a",), 3),
        ("paths: [a, ../b]", "paths", ("a",), 2),
        ("paths:\n  - src\n  - !src/gen", "exclude", ("src/gen",), 4),
        (f"enforcment: strict\n{PROTECT}", "enforcement", "strict", 2),
        (f"enforcement: stirct\n{PROTECT}", "enforcement", "strict", 2),
        (f"enforcement:\n{PROTECT}", "enforcement", "advisory", 2),
        ("enforcement: strict", "enforcement", "strict", 2),
        ("forbid_tool: a", "checks", (new_check("forbid_tool", "a"),), 2),
        ("checks:\n- forbid_txt: a", "checks", (new_check("forbid_text", "a"),), 3),
        ("checks:\n- forbid_text: `a`", "checks", (new_check("forbid_text", "`a`"),), 3),
        ("checks:\n- forbid_command:\n    rm\n    mv", "checks", (new_check("forbid_command", "rm mv"),), 4),
        ("priority: 7", "priority", "medium", 2),
        ("stale_after: soon", "stale_after", "", 2),
        ("type: memory", "type", "rule", 2),
    ],
)
def test_a_slip_is_read_safely_and_reported(header, field, value, line):
    record, problems = parse_header(header)
    assert (getattr(record, field), {problem.line for problem in problems}) == (value, {line})


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("---\npaths: a\nBody", 1, "never closed"),
        ("---\n<<<<<<< HEAD\npaths: a\n=======\npaths: b\n>>>>>>> x\n---\n", 2, "merge conflict"),
        ("<<<<<<< HEAD\n---\npaths: a\n---\n", 1, "merge conflict"),
        ("---\npaths: a\nPaths: b\n---\n", 3, "twice"),
        ("---\npaths: a\npaths: b\n---\n", 3, "twice"),
        ("---\ntitle: x\n  paths: a\n---\n", 3, "cannot be read"),
        ("---\ndescription:\n  text\n  paths: a\n---\n", 4, "cannot be read"),
        ("---\nowner:\n  paths: a\n---\n", 3, "indented"),
        ("---\npaths: [a, b\n---\n", 2, "cannot be read"),
        ("---\npaths: '!vendor'\n---\n", 2, "leave out"),
        ("---\npaths: ../other\n---\n", 2, "outside the repository"),
        ("---\npaths: C:\\code\n---\n", 2, "outside the repository"),
        ("---\nenforcement: maybe\n---\n", 2, "cannot be `maybe`"),
        ("---\nstatus: pending\n---\n", 2, "cannot be `pending`"),
        ("title: x\npaths: a\n---\nBody", 2, "outside the header"),
        ("---\n---\n---\npaths: a\n---\n", 4, "outside the header"),
        ("---\npaths: a\n---\nenforcement: strict\n", 4, "outside the header"),
        ("---\npaths: [a]\n enforcement: strict\n---\n", 2, "cannot be read"),
        ("---\ntitle: [WIP] Retries\n paths: [a]\n---\n", 2, "cannot be read"),
        ("path: my docs\n---\nBody", 1, "outside the header"),
        ("# T\n---\nglobs: api\n---\nBody", 3, "outside the header"),
        ("---\ntitle: x\n---\npaths:\n  - a\n", 4, "outside the header"),
        ("---\ntitle: x\n---\nchecks:\n  - protect: [read]\n", 4, "outside the header"),
        ("+++\npaths = ['a']\n+++\n", 2, "outside the header"),
        pytest.param("---\na: " + "[" * 5000 + "]" * 5000 + "\n---\n", 2, "nests", id="deep"),
        pytest.param("---\npaths: " + "{a,b}" * 30 + "\n---\n", 2, "braces", id="braces"),
        pytest.param(
            "---\npaths:\n" + ("- a" + "{a,b}" * 9 + "\n") * 20 + "---\n", 12, "5,000", id="patterns"
        ),
        pytest.param("x" * (2**20 + 1), 0, "limit", id="large"),
        ("\0\1\2 binary", 0, "not loaded"),
    ],
)
def test_a_record_is_not_loaded_on_a_guess(text, line, cause):
    record, (problem,) = parse(text)
    assert (record, problem.line) == (None, line)
    assert cause in problem.message and "rule x" in problem.message


@pytest.mark.parametrize(
    "body",
    [
        "Paths: always build them with pathlib.",
        "Paths: pathlib.",
        "Path: src/a.py",
        pytest.param("paths: " + '"a",' * 99 + " and so on", id="many quotes"),
        "checks: run them before you push.\n\n---\nMore.",
        "checks:\n- run the linter",
        "enforcement: is up to the reviewer",
    ],
)
def test_prose_that_starts_like_a_key_is_prose(body):
    record, problems = parse(f"---\ntitle: x\n---\n{body}")
    assert (record.body, problems) == (body, [])


@pytest.mark.parametrize(
    "key", ["enforced_by", "checklist", "scope", "stats", "generated_by", "superseded_by", "verifiedAt"]
)
def test_a_key_that_resembles_ours_changes_nothing(key):
    header = f"paths: [gen]\nenforcement: strict\n{PROTECT}"
    record, problems = parse_header(f"{key}: other\n{header}")
    assert (replace(record, version=""), problems) == (replace(parse_header(header)[0], version=""), [])


@pytest.mark.parametrize(("typed", "level"), [("true", "strict"), ("false", "advisory")])
def test_strict_as_a_key_is_read_as_enforcement(typed, level):
    record, problems = parse_header(f"strict: {typed}\n{PROTECT}")
    assert record.enforcement == level and "is read as `enforcement`" in problems[0].message


def test_aliases_cannot_multiply():
    levels = [f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]" for n in range(9)]
    record, (problem,) = parse_header("\n".join(["k0: &k0 x", *levels]))
    assert record is None and "50,000 values" in problem.message


@pytest.mark.parametrize(
    "bad",
    [
        "forbid_text: '('",
        "forbid_text: [a-z]",
        "forbid_text:",
        "forbid_command: a && b",
        "{protect: [read], paths: a}",
        "unless_command: make",
        "just words",
    ],
)
def test_a_bad_check_names_its_rule_and_spares_the_others(bad):
    record, (problem,) = parse_header(f"enforcement: strict\nchecks:\n  - {bad}\n  - forbid_tool: a")
    assert record.checks == (new_check("forbid_tool", "a"),)
    assert problem.line == 4 and "rule x" in problem.message


def test_a_rule_among_the_memories_is_still_enforced():
    record, (problem,) = parse_header(f"type: rule\n{PROTECT}", "memory")
    assert record.type == "rule" and record.checks and "disagrees" in problem.message
    record, (problem,) = parse_header(PROTECT, "memory")
    assert not record.checks and "only rules" in problem.message


def test_without_a_title_the_first_heading_or_the_id_serves():
    assert parse("```sh\n# comment\n```\n## Real one\n")[0].title == "Real one"
    assert parse("~~~sh\n# comment\n~~~\n## Use C# ##\n")[0].title == "Use C#"
    assert parse("Just text.")[0].title == "x"


def test_a_skill_keeps_our_fields_in_its_metadata():
    header = "name: x\ndescription: d\nmetadata:\n  paths: ''\n  status: draft\n  source: a.md\n  type: tool"
    record, problems = parse_header(header, "skill")
    assert (record.paths, record.status, record.sources, problems) == (
        (),
        "draft",
        ({"resource": "a.md"},),
        [],
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_way_of_saving_reads_the_same(encoding, newline):
    text = "\n---\ntitle: Café – “größer”\npaths: a\n---\n\nÉté\nnext\n".replace("\n", newline)
    record, problems = parse(text.encode(encoding))
    assert (record.title, record.paths, record.body, problems) == ("Café – “größer”", ("a",), "Été\nnext", [])


@pytest.mark.parametrize(("text", "encoding"), [("Привет", "cp1251"), ("設定", "cp932"), ("był", "cp1250")])
def test_another_code_page_is_named_as_the_cause(text, encoding):
    record, (problem,) = parse(f"---\npaths: a\n---\n{text}".encode(encoding))
    assert record.paths == ("a",) and "not UTF-8" in problem.message


PIECES = [
    "title",
    "checks",
    "protect",
    "metadata",
    "examples",
    "links",
    "<<",
    ": ",
    ":",
    "- ",
    "\n",
    "\n  ",
    "a",
]
NOISE = st.lists(st.sampled_from([*PIECES, *"[]{},'\"#*&!|>\\\t ?%\x85\u2028é"]), max_size=25).map("".join)


@pytest.mark.parametrize("paths", ["[src]\n]", "[src]]", "src]", "[src]\n  web", "[src] web", "[src],"])
def test_a_list_with_something_astray_is_read_as_meant_or_reported(paths):
    record, problems = parse_header(f"paths: {paths}")
    assert problems or "src" in record.paths


@seeded
@given(NOISE, NOISE)
def test_no_noise_around_a_scope_widens_it_unreported(before, after):
    record, problems = parse_header(f"{before}\npaths: [src]\n{after}")
    assert problems or record.paths == ("src",)


@seeded
@given(st.binary(max_size=60))
def test_any_bytes_give_a_record_or_a_reason(data):
    record, problems = parse(b"---\n" + data + b"\n---\n")
    assert record or problems
