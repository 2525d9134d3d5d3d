import sys

import pytest

from pathrule.checks.kinds import new_check
from pathrule.checks.subjects import Undecided
from pathrule.checks.syntax import search
from pathrule.checks.syntax.languages import EXTENSIONS, NoParser, language_of
from pathrule.checks.worker import Worker
from tests.support import mcp
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.records import CONFIG

pytestmark = pytest.mark.skipif(not search.native_module(), reason="ast-grep-py has no wheel here")

PRINT = {"forbid_syntax": "print($$$)"}
BODY = "def f(a):\n    one(a)\n    two(a)\n"


def rule(repo, *checks, name="r", paths=("src",)):
    repo.record("rule", name, paths=list(paths), enforcement="strict", checks=list(checks))


@pytest.mark.parametrize(
    ("check", "before", "after", "place"),
    [
        ("print($$$)", "", "é = 1\nprint(\n  1,\n)\n", "a.py:2"),
        ("print($$$)", "", "# print(1)\ns = 'print(1)'\npprint(s)\n", ""),
        ("print($$$)", "", "def broken(:\n  pass\nprint('\ud800')\n", "a.py:3"),
        ("print($$$)", "print('a', b)\n", 'if x:\n    print(\n        "a",\n        b,\n    )\n', ""),
        ("print($$$)", "if x:\n  print(1)\n", "print(1)\nif x:\n  print(1)\n", "a.py:1"),
        ("print($$$)", "print(1)\n", "print(secret)\n", "a.py:1"),
        ("print($$$)", "print('saved', old)\n", "print('saved', new)\n", ""),
        ({"kind": "function_definition"}, BODY, "def f(a):\n    return 7\n", ""),
        ({"kind": "function_definition"}, BODY, BODY + BODY.replace("f(", "g("), "a.py:4"),
        ({"rule": {"pattern": "$F()"}, "constraints": {"F": {"regex": r"^\w$"}}}, "", "ab()\nc()", "a.py:2"),
        ({"kind": "integer", "nthChild": {"position": 1, "reverse": True}}, "", "f(1,\n2)", "a.py:2"),
    ],
)
def test_only_a_new_match_in_code_is_denied(repo, claude, check, before, after, place):
    rule(repo, {"forbid_syntax": check})
    repo.write({"src/a.py": before})
    heard = claude.write("src/a.py", after)
    assert (heard.decision, heard.notice) == ("deny" if place else "", "") and place in heard.text


@pytest.mark.parametrize(
    ("path", "given", "scope", "language"),
    [
        ("a.PY", None, ".", "python"),
        ("tool", None, ".", "python"),
        ("notes.txt", None, ".", ""),
        ("notes.txt", "python", ".", ""),
        ("notes.txt", "python", "*.{txt,py}", "python"),
        ("README.md", "python", ".", ""),
        ("a.tac", "python", ".", "python"),
        ("a.h", "cpp", ".", "cpp"),
        ("a.tsx", "typescript", ".", "tsx"),
        ("a.js", "typescript", ".", "tsx"),
    ],
)
def test_a_files_language(path, given, scope, language):
    assert language_of(path, "#!/usr/bin/env python3\n", given, [scope]) == language


def test_a_file_without_a_parser_is_named_where_it_matters(repo, claude):
    with pytest.raises(NoParser):
        language_of("a.toml", "", None, ["*.toml"])
    rule(repo, PRINT, {"forbid_syntax": {"pattern": "eval($A)", "inside": {"kind": "call"}}})
    assert "no parser" in claude.write("src/a.vue", "print(1)").notice
    assert "not valid go" in claude.write("src/a.go", "eval(1)").notice
    for path in ("a.vue", "a.txt", "a.json", "Makefile"):
        assert claude.write(f"src/{path}", "x" if path == "a.vue" else "eval(1)").notice == ""


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("print(", "unpaired bracket"),
        ("a; b", "Multiple AST nodes"),
        ("[$A, $B]", "matches all code"),
        ("{kind: nonsense}", "not valid python (Kind `nonsense` is invalid)"),
        ("{kind: call, regex: '('}", "unclosed group"),
        ("{kind: call, has: {kind: call, stopby: end}}", "cannot have `stopby`"),
        ("{rule: {matches: a}, utils: {a: {matches: a}}}", "cannot have `utils`"),
        ("x($$$)\n  language: klingon", "`language` cannot be `klingon`"),
    ],
)
def test_a_bad_check_is_named_and_spares_the_others(repo, claude, typed, said):
    checks = f"- forbid_syntax: print($$$)\n- forbid_syntax: {typed}"
    header = f"type: rule\nenforcement: strict\npaths: ['*.py']\nchecks:\n{checks}"
    repo.write({".pathrule/rules/r.md": f"---\n{header}\n---\nText.\n"})
    notice = claude.start().notice
    assert said in notice and f"r.md:{7 + typed.count(chr(10))}" in notice
    assert claude.write("a.py", "print(1)").decision == "deny"


def test_a_panic_and_a_crash_stay_in_the_child():
    worker, call = Worker(), ("p", search.__name__, "gained")
    assert isinstance(worker.call(*call, {"rule": {"pattern": "x"}}, "klingon", "", "x"), str)
    with pytest.raises(Undecided) as raised:
        worker.call("p", "os", "abort")
    assert "crashed" in raised.value.cause
    assert worker.call(*call, {"rule": {"pattern": "x"}}, "python", "", "x") == [(1, "x")]
    for language in EXTENSIONS:
        assert worker.call("p", search.__name__, "fault", {"rule": {"regex": "x"}}, [language]) == ""
    worker.close()
    assert "ast_grep_py" not in sys.modules


@pytest.mark.slow
def test_a_search_that_hangs_costs_no_other_rule(repo):
    deep = {"kind": "list", "has": {"kind": "list", "stopBy": "end", "has": {"kind": "set", "stopBy": "end"}}}
    rule(repo, {"forbid_syntax": deep}, name="deep")
    rule(repo, PRINT, name="print")
    heard = Claude(repo, processes=True).write("src/a.py", f"print(1)\nx = {'[' * 3000}{']' * 3000}\n")
    assert "breaks rule print" in heard.reason and "rule deep took too long" in heard.notice


def test_a_missing_library_is_said(repo, claude, monkeypatch):
    monkeypatch.setattr(sys, "path", [each for each in sys.path if "site-packages" not in each])
    rule(repo, PRINT, {"forbid_text": "secret"})
    heard = claude.write("src/a.py", "print(secret)")
    assert heard.decision == "deny" and "needs the package ast-grep-py" in heard.notice
    assert "ast-grep-py" in new_check("forbid_syntax", "print($$$)").flaws()[0]


def test_a_pattern_must_catch_its_example(repo):
    repo.write({**CONFIG, "src/a.go": "package a\n"})
    add = ("add", "rule", "No printing", "--id", "r", "--path", "src", "--strict", "--forbid-syntax")
    example = ("--breaks-text", "func g() { fmt.Println(1) }")
    refused = pathrule(repo.root, *add, "fmt.Println($$$)", *example, code=2)
    assert "selector: call_expression" in refused.err
    mapping = "{pattern: {context: 'func f() { fmt.Println($$$) }', selector: call_expression}}"
    added = pathrule(repo.root, *add, mapping)
    assert "prove it with --breaks-text" in added.out + added.err
    pathrule(repo.root, "edit", "r", *example)
    assert "1 of 1" in pathrule(repo.root, "test").out
    repo.write({"src/a.go": "package a\n\nfunc g() { fmt.Println(2) }\n"})
    assert "src/a.go:3" in pathrule(repo.root, "check", code=1).out


@pytest.mark.slow
def test_a_mapping_is_written_over_mcp(repo, claude):
    rule(repo, PRINT)
    given = {"any": [{"pattern": "try:\n  $$$\nexcept:\n  pass"}, {"kind": "integer", "nthChild": 2}]}
    with mcp.connect(mcp.over_stdio(repo)) as server:
        checks = [{"forbid_syntax": given, "language": "py"}, {"max_lines": 9}]
        server.call("write_rule", title="Tidy", body="Name the error.", checks=checks, enforcement="strict")
    shown = pathrule(repo.root, "show", "tidy", "--json").json
    assert shown["checks"] == [{"forbid_syntax": given, "language": "python"}, {"max_lines": 9}]
    assert claude.write("a.py", "try:\n    x()\nexcept:\n    pass\n").decision == "deny"


def test_only_the_same_rule_keeps_a_check():
    check = new_check("forbid_syntax", "print($$$)")
    assert check.is_kept_by([new_check("forbid_syntax", {"pattern": "print($$$)"})])
    assert not check.is_kept_by([check.replace(language="go"), check.replace(rule="print($A)")])


@pytest.mark.parametrize(("scope", "code"), [("*.py", 0), ("*.{py,txt}", 1)])
def test_a_wider_scope_weakens_a_check_that_then_skips_a_type_of_file(repo, scope, code):
    rule(repo, {**PRINT, "language": "python"}, paths=[scope])
    repo.commit()
    rule(repo, {**PRINT, "language": "python"}, paths=["."])
    pathrule(repo.root, "check", "--base", "main", code=code)
