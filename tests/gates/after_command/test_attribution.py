"""Whose change it was, when scripts, moves, merges and stashes share a command line."""

import shutil

import pytest

from tests.support.repo import PROTECT

API = "gen/api.ts"

BY_THE_GENERATOR = [{"protect": ["create", "modify", "delete"], "unless_command": "make generate"}]


def guarded(repo, files=(), **fields):
    repo.write({API: "one\n", "patch.sh": f"echo more >> {API}\n", "idle.sh": "true\n", **dict(files)})
    repo.record("rule", "gen", "Run the generator.", **{"paths": ["gen"], **PROTECT, **fields})
    repo.commit()


def other_branch(repo):
    repo.git("checkout", "-qb", "other")
    repo.write({API: "two\n"})
    repo.commit()


def broke(heard):
    return "breaks rule" in heard.text


@pytest.mark.parametrize(
    "script,undo",
    [("patch.sh", "git checkout -- gen"), ("patch.sh", "git restore gen/"), ("rm.sh", "git restore gen")],
)
def test_a_report_can_be_undone_by_folder(repo, claude, script, undo):
    guarded(repo, {"rm.sh": "rm -r gen"})
    assert broke(claude.bash(f"sh {script}"))
    assert not broke(claude.bash(undo))


def test_restoring_a_clean_folder_changes_nothing(repo, claude):
    guarded(repo)
    assert not broke(claude.bash("git restore gen"))


@pytest.mark.parametrize(
    "command",
    ["git checkout -qb topic && sh wipe.sh", "git stash list; sh wipe.sh", "git merge main; sh wipe.sh"],
)
def test_a_move_hides_no_deletion(repo, claude, command):
    guarded(repo, {".gitignore": "local.ts\n", "wipe.sh": "rm gen/local.ts\n"})
    repo.write({"gen/local.ts": "mine"})
    assert broke(claude.bash(command))


@pytest.mark.parametrize("command", ["git reset --hard", "git checkout -f main"])
def test_wiping_uncommitted_edits_names_the_copy(repo, claude, command):
    guarded(repo)
    repo.write({API: "mine"})
    assert "kept at" in claude.bash(command).text


@pytest.mark.parametrize(
    "command", ["git stash pop && sh patch.sh", "git stash && sh patch.sh; git stash pop"]
)
def test_a_stash_hides_no_script(repo, claude, command):
    guarded(repo)
    repo.write({API: "mine\n"})
    repo.git("stash")
    repo.write({"idle.sh": ":\n"})
    assert broke(claude.bash(command))


@pytest.mark.parametrize("command", ["git pull -q . main; sh add.sh", "git revert --no-edit HEAD"])
def test_own_changes_are_reported(repo, claude, command):
    guarded(repo, {"add.sh": "sh patch.sh; git add -A\n"})
    other_branch(repo)
    assert broke(claude.bash(command))


@pytest.mark.parametrize(
    "command",
    [
        "git merge --squash other && git commit -qm x && sh idle.sh",
        "git merge --no-ff --no-commit other && git add -A && sh idle.sh",
    ],
)
def test_a_merge_is_not_blamed(repo, claude, command):
    guarded(repo)
    other_branch(repo)
    repo.git("checkout", "-q", "main")
    assert not broke(claude.bash(command))


@pytest.mark.parametrize("command", ["sh pop.sh", "git stash branch b && sh idle.sh"])
def test_a_stash_is_not_blamed(repo, claude, command):
    guarded(repo, {"pop.sh": "git stash pop\n"})
    repo.write({API: "mine\n"})
    repo.git("stash")
    assert not broke(claude.bash(command))


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    "command",
    [
        "make generate && make tidy",
        "make tidy generate",
        "make generate && python3 j.py",
        "sh both.sh",
        "make generate; sh wipe.sh",
    ],
)
def test_others_on_the_line_are_not_spared(repo, claude, command):
    files = {
        "Makefile": "generate:\n\techo g > gen/api.ts\ntidy:\n\techo t > gen/other.ts\n",
        "j.py": "p = 'gen/other.ts'\nopen(p, 'w').write('x')\n",
        "both.sh": "make generate\npython3 j.py\n",
        "wipe.sh": "rm -r gen\n",
    }
    guarded(repo, files, checks=BY_THE_GENERATOR)
    assert broke(claude.bash(command))


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    "command",
    [
        "make clean generate",
        "make generate && make bundle",
        "make bundle",
        "make again",
        "sh again.sh",
        "make generate && python3 -c \"import sys; sys.stdout.write(open('gen/api.ts').read())\"",
    ],
)
def test_the_generator_is_spared_whoever_calls_it_or_reads_its_files(repo, claude, command):
    files = {
        "Makefile": "generate:\n\techo g > $(OUT)\nOUT = gen/api.ts\nclean:\n\trm gen/api.ts\n"
        "bundle: generate\n\tcp gen/api.ts out.ts\nagain:\n\t$(MAKE) generate\n",
        "again.sh": "make generate\n",
    }
    guarded(repo, files, checks=BY_THE_GENERATOR)
    assert not broke(claude.bash(command))
    assert (repo.root / "gen/api.ts").read_text() == "g\n"


@pytest.mark.parametrize("checks", [PROTECT["checks"], [{"forbid_text": "more"}]])
def test_unguarded_files_use_up_no_copies(repo, claude, checks):
    guarded(repo, {f"a/{n}.txt": "x" for n in range(310)}, paths=["*.ts"], checks=checks)
    repo.write({API: "ZQMINE\n", **{f"a/{n}.txt": "y" for n in range(310)}})
    assert "kept at" in claude.bash("sh patch.sh").text


def test_an_unchanged_file_without_a_copy_is_not_blamed(repo, claude):
    guarded(repo)
    repo.write({API: "x" * 9_000_000})
    assert not broke(claude.bash("git stash && sh idle.sh; git stash pop"))


def test_bytecode_is_not_blamed(repo, claude):
    guarded(repo, {".gitignore": "*.pyc", "gen/m.py": "x = 1", "t.py": "import gen.m"})
    assert not broke(claude.bash("env -u PYTHONDONTWRITEBYTECODE python3 t.py"))


def test_an_ignored_target_folder_in_a_plain_scope(repo, claude):
    guarded(repo, {".gitignore": "target/", "w.sh": "echo x >> gen/target/a"})
    repo.write({"gen/target/a": "a"})
    assert broke(claude.bash("sh w.sh"))


def test_a_command_that_clears_the_cache_is_still_seen(repo, claude):
    guarded(repo)
    assert broke(claude.bash("rm -rf ~/.cache/pathrule; sh patch.sh"))
