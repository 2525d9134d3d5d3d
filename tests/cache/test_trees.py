"""Rules whose scope lies in another work tree."""

import pytest

from pathrule.cache.listing import files_in_scope
from pathrule.cache.trees import WorkTrees
from pathrule.index.refresh import fresh_cache
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.repo import PROTECT, Repo


def said(repo, *arguments):
    outcome = pathrule(repo.root, *arguments)
    return outcome.out + outcome.err


@pytest.fixture(params=["submodule", "clone"])
def library(repo, tmp_path_factory, request):
    origin = Repo.make(tmp_path_factory.mktemp("origin") / "zip")
    origin.write({"src/zip.c": "x\n"})
    origin.commit()
    verb = ("submodule", "add") if request.param == "submodule" else ("clone",)
    repo.git("-c", "protocol.file.allow=always", *verb, "-q", str(origin.root), "deps/zip")


@pytest.mark.usefixtures("library")
class TestANestedRepository:
    @pytest.mark.parametrize("scope", ["deps", "deps/zip", "deps/zip/src", "deps/**/*.c", "**/zip"])
    def test_a_rule_that_names_it_holds_there(self, repo, claude, scope):
        repo.record("rule", "lib", paths=[scope], **PROTECT)
        assert claude.write("deps/zip/src/zip.c").decision == "deny"
        assert claude.plan("rm -rf deps/zip").decision == "deny"
        assert claude.plan("rm -rf deps").decision == "deny"
        assert Claude(repo, cwd=str(repo.root / "deps/zip")).plan("rm -r src").decision == "deny"
        assert claude.write("app.py").decision == ""

    @pytest.mark.parametrize("scope", [".", "*.c", "src", "deps/other"])
    def test_other_rules_do_not(self, repo, claude, scope):
        repo.record("rule", "lib", paths=[scope], **PROTECT)
        assert claude.write("deps/zip/src/zip.c").text == ""

    def test_its_own_git_says_what_is_committed(self, repo, claude):
        checks = [{"protect": ["modify"], "committed_only": True}]
        repo.record("rule", "lib", paths=["deps"], enforcement="strict", checks=checks)
        repo.write({"deps/zip/src/new.c": "y\n"})
        assert claude.write("deps/zip/src/zip.c").decision == "deny"
        assert claude.write("deps/zip/src/new.c").decision == ""

    def test_what_goes_unchecked_there_is_said_when_the_rule_is_written(self, repo):
        repo.write({".pathrule/config.toml": "format = 1\n"})
        options = ("--strict", "--protect", "modify", "--body", "Upstream.")
        assert "deps/zip is a submodule" in said(repo, "add", "rule", "A", "--path", "deps", *options)
        assert "submodule" not in said(repo, "add", "rule", "B", "--path", "src", *options)
        assert "in rule a, deps/zip is a submodule" in pathrule(repo.root, "doctor", code=1).out


def test_a_linked_worktree_keeps_its_own_rules_and_a_scope_in_it_is_flagged(repo, claude):
    repo.write({".pathrule/config.toml": "format = 1\n"})
    repo.commit()
    repo.git("worktree", "add", "-q", "trees/topic")
    repo.record("rule", "trees", paths=["trees"], **PROTECT)
    assert claude.write("trees/topic/a").decision == ""
    assert "work tree" not in claude.start().notice
    options = ("--path", "trees/topic/gen", "--strict", "--protect", "modify", "--body", "No.")
    assert "stops nothing there" in said(repo, "add", "rule", "Gen", *options)
    assert "rule gen stops nothing in trees/topic" in claude.start().notice
    assert "in rule gen, trees/topic is a linked work tree" in pathrule(repo.root, "doctor", code=1).out


def test_many_paths_in_one_call_get_what_each_would_get_alone(repo):
    scopes = [
        "*.pem",
        "a/*",
        "a/b/x.py",
        "**/b/*.p?",
        "**/.env*",
        "*/b",
        "a/**/*y*",
        "link",
        "a/*/sub",
        "**/c/**/x.py",
    ]
    for number, scope in enumerate(scopes):
        repo.record("memory", f"m{number}", paths=[scope], exclude=["a/b/k.pem", "**/c/y.*"][: number % 3])
    names = ["k.pem", "x.py", "y.py", ".env.local", "plain", "other"]
    folders = ["", "a/", "a/b/", "a/c/", "d/b/", "e/", "a/c/sub/deep/", "a/clone/in/", "e/f.pem/g/"]
    files = [f"{folder}{name}" for folder in folders for name in names]
    repo.write(dict.fromkeys(files, ""))
    repo.git("init", "-q", "a/clone")
    (repo.root / "link").symlink_to("a/b")
    (repo.root / "e/alias").symlink_to("../k.pem")
    (repo.root / "a/away").symlink_to("../e/f.pem")
    repo.write({"e/clone/in/k.pem": ""})
    cache = fresh_cache(str(repo.root))

    def found(trees, path):
        places = trees.locate(f"{repo.root}/{path}")
        return [(place.path, [entry.id for entry in place.records]) for place in places]

    together = WorkTrees.of(cache)
    for path in [
        *files,
        *files,
        "link/x.py",
        "link/../plain",
        "a/away/../clone/in/k.pem",
        "e/alias",
        "e/missing",
        "a/b",
        "a/c/./sub",
        "a/c/..",
    ]:
        assert found(together, path) == found(WorkTrees.of(cache), path)
    others = ("link", "e/alias", "a/away", "e/clone/in/k.pem")
    for rule in cache.entries():
        listed = files_in_scope([rule], together.locate_cwd(str(repo.root)), str(repo.root), 1000)
        covered = {path for path in (*files, *others) if rule.covers(cache.parts(path))}
        assert {path for path, _ in listed} == covered
