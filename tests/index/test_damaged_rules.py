import pytest

from tests.support.cli import pathrule

FILE = ".pathrule/rules/gen.md"
GOOD = "---\ntitle: Gen\npaths: [gen]\nenforcement: strict\nchecks:\n  - protect: [create]\n---\nRun make.\n"


def conflict(ours, theirs, base=""):
    base = base and f"||||||| base\n{base}\n"
    return GOOD.replace(f"{ours}\n", f"<<<<<<< HEAD\n{ours}\n{base}=======\n{theirs}\n>>>>>>> topic\n")


def damaged(repo, *arguments, code):
    result = pathrule(repo.root, "check", "--json", *arguments, code=code).json
    return {finding["rule"] for finding in result["findings"] if finding["check"] == "damaged"}


OFF = {
    "no bytes": "",
    "blank lines": "\r\n \r\n",
    "zeros": "\0" * 90,
    "bare fences": "---\n---\n",
    "no header": "Run make.\n",
    "cut short": GOOD[:24],
    "never closed": GOOD.replace("---\nRun", "Run"),
    "no checks": GOOD.replace("\n  - protect: [create]", ""),
    "a bad check": GOOD.replace("protect: [create]", "forbid_text: '('"),
    "no level": GOOD.replace(" strict", ""),
    "an unknown level": GOOD.replace("strict", "very"),
    "no paths": GOOD.replace(" [gen]", ""),
    "scopes in conflict": conflict("paths: [gen]", "paths: [out]"),
    "levels in conflict": conflict("enforcement: strict", "enforcement: advisory"),
}


@pytest.mark.parametrize("content", OFF.values(), ids=OFF)
def test_a_rule_that_went_off_is_announced_to_all_and_fails_check(repo, claude, content):
    repo.write({FILE: GOOD})
    repo.commit()
    assert claude.write("gen/a").decision == "deny"
    repo.write({FILE: content})
    heard = claude.write("gen/a")
    assert FILE in heard.notice
    assert f"damaged: {FILE}" in heard.context
    assert "damaged" not in claude.read("a").context
    assert f"damaged: {FILE}" in claude.subagent().hook("SubagentStart").context
    assert damaged(repo, code=1) == {"gen"}
    assert damaged(repo, "--waive", "gen", code=0) == set()
    repo.write({FILE: GOOD})
    assert claude.write("gen/a").decision == "deny"
    assert damaged(repo, code=0) == set()


@pytest.mark.parametrize("name", ["no bytes", "zeros", "never closed", "a bad check", "scopes in conflict"])
def test_damage_that_was_committed_still_fails_check(repo, name):
    repo.write({FILE: OFF[name]})
    assert damaged(repo, code=1) == {"gen"}
    repo.commit()
    assert damaged(repo, code=1) == {"gen"}


@pytest.mark.parametrize(
    "content",
    [
        conflict("title: Gen", "title: Made"),
        conflict("title: Gen", "title: Made", base="title: Old").replace("\n", "\r\n"),
        conflict("Run make.", "Run just."),
        f"<<<<<<< HEAD\n{GOOD}=======\n{GOOD.replace('[gen]', 'gen/')}>>>>>>> topic\n",
    ],
)
def test_a_conflict_whose_sides_enforce_the_same_leaves_the_rule_on(repo, claude, content):
    repo.write({FILE: content})
    heard = claude.write("gen/a")
    assert heard.decision == "deny"
    assert "merge conflict" in heard.notice
    assert damaged(repo, code=1) == {"gen"}
    assert "gen" in pathrule(repo.root, "list").out


@pytest.mark.parametrize("content", ["", "Be brief.\n", "---\ntitle: [\n"])
@pytest.mark.parametrize("level", ["enforcement: advisory", "enforcement: strict\nstatus: draft"])
def test_damage_to_a_rule_that_stopped_nothing_fails_nothing(repo, claude, level, content):
    repo.write({FILE: GOOD.replace("enforcement: strict", level)})
    repo.commit()
    repo.write({FILE: content})
    assert "damaged" not in claude.start().context
    assert damaged(repo, code=0) == set()


def test_committing_a_rule_without_its_header_settles_it(repo):
    repo.write({FILE: GOOD})
    repo.commit()
    repo.write({FILE: "Run make.\n"})
    assert damaged(repo, code=1) == {"gen"}
    repo.commit()
    assert damaged(repo, code=0) == set()


def test_a_real_merge_of_two_titles_leaves_the_rule_on(repo, claude):
    repo.write({FILE: GOOD})
    repo.commit()
    repo.git("branch", "topic")
    repo.write({FILE: GOOD.replace("Gen", "Theirs")})
    first = repo.commit()
    repo.git("checkout", "-q", "topic")
    repo.write({FILE: GOOD.replace("Gen", "Ours")})
    repo.commit()
    assert repo.call("git", "merge", first).returncode == 1
    assert claude.write("gen/a").decision == "deny"
    assert damaged(repo, code=1) == {"gen"}
    assert "merge conflict" in pathrule(repo.root, "edit", "gen", "--title", "Both", code=2).err
