"""How every command ends when it cannot finish."""

import os
import re
import signal
import subprocess
import sys

import pytest

from pathrule.cli import failures
from tests.manual.reference import commands
from tests.support.cli import pathrule
from tests.support.damage import damage_cache
from tests.support.records import CONFIG

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such pipes, signals or locales")


@pytest.fixture(autouse=True)
def store(repo):
    repo.write(CONFIG)


def start(repo, *arguments, **streams):
    command = [sys.executable, "-m", "pathrule", *arguments]
    return subprocess.Popen(command, cwd=repo.root, stderr=subprocess.PIPE, **streams)


def test_every_command_has_help_and_all_that_report_take_json(repo):
    for context in (each for each in commands() if not hasattr(each.command, "commands")):
        words = context.command_path.split()[1:]
        text = pathrule(repo.root, *words, "-h").out
        assert text.startswith(f"Usage: {context.command_path} ")
        assert not re.search(r"<str>|<list|x[<>]=|{", text), text
        assert ("  --json  " in text) == (words[0] not in ("mcp", "ui")), words


@pytest.mark.parametrize("words", [[], ["pack"]])
def test_a_group_alone_shows_its_help(repo, words):
    assert pathrule(repo.root, *words).out == pathrule(repo.root, *words, "--help").out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("show nope --json", "there is no record nope"),
        ("list --json --bogus", "--bogus. See `pathrule list --help`."),
        ("pack add --json", "See `pathrule pack add --help`."),
        ("lisst --json", "Did you mean 'list'?"),
        ("add memory A --body-file nope --json", "nope: No such file or directory"),
        ("add rule A --strict --json", "--forbid-command"),
        ("check --base nope --format json", "git knows no commit"),
        ("export --json", "--output"),
        ("check --json --command=", "--command is empty"),
        ("connect --client claude --json -- npx -y server", "name comes before its command"),
    ],
)
def test_a_mistake_is_one_line_and_under_json_an_object_too(repo, line, cause):
    outcome = pathrule(repo.root, *line.split(), code=2)
    assert cause in outcome.json["error"]
    assert outcome.err == f"error: {outcome.json['error']}\n"


def test_without_json_a_mistake_leaves_stdout_empty(repo):
    assert pathrule(repo.root, "show", "--", "--json", code=2).out == ""


def test_a_cache_that_is_damaged_within_fails_one_command_only(repo):
    repo.record("memory", "note", "Retry twice.")
    damage_cache(repo)
    assert "run the command again" in pathrule(repo.root, "context", "--full", code=2).err
    assert "Retry twice." in pathrule(repo.root, "context", "--full").out


def test_a_bug_is_neither_a_finding_nor_the_users_mistake(capsys):
    assert failures.report(KeyError("\x1b[2J"), ["list", "--json"]) == 3
    printed = capsys.readouterr()
    assert "a bug in pathrule" in printed.out and "KeyError" in printed.err and "\x1b" not in printed.err


@posix_only
@pytest.mark.parametrize("size", [10, 100_000])
def test_a_closed_pipe_is_no_finding_and_no_noise(repo, size):
    repo.record("memory", "a", "x" * size)
    reader, writer = os.pipe()
    os.close(reader)
    with start(repo, "show", "a", stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is always full")
def test_output_that_cannot_be_saved_is_an_error(repo):
    with open("/dev/full", "wb") as full, start(repo, "list", "--json", stdout=full) as process:
        assert (process.stderr.read(), process.wait()) == (b"error: No space left on device\n", 2)


@posix_only
def test_an_interrupt_prints_no_traceback_and_saves_nothing(repo):
    # A test run in a shell's background ignores the signal, and so would its children.
    heeding = {"stdin": subprocess.PIPE, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with start(repo, "add", "memory", "A", "--body-file", "-", **heeding) as process:
        process.stdin.write(b"x" * 100_000)  # More than a pipe holds, so it returns once pathrule reads.
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert pathrule(repo.root, "list", "--json").json["records"] == []


@posix_only
def test_an_ascii_locale_changes_nothing(repo, claude):
    repo.env |= ASCII_LOCALE
    repo.run("pathrule", "add", "memory", "日本", "--path", "é")
    claude.processes = True
    assert "memory 日本" in claude.read("é/a.py").context
