"""What can go wrong in asking a model. `tests/live/test_asking.py` has the real clients."""

import os
import sys
import time

import pytest

from pathrule.models.choosing import choose_model
from pathrule.models.model import BadAnswer, Unavailable, list_in
from tests.support.chat import chat, configure

KEY = "ghp_" + "k7Qm2Zr9Xw4Lp8Vb3Nc6Td1Yh5Gs0Ja2Ue7F"
posix = pytest.mark.skipif(sys.platform == "win32", reason="the failing client is a shell script")


@pytest.fixture
def failing_client(tmp_path, monkeypatch):
    """`failing_client(SCRIPT)` is the model behind a `claude` that does only that."""

    def install(script):
        (program := tmp_path / "bin/claude").parent.mkdir()
        program.write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n", "utf-8")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(program.parent))
        return choose_model("claude")

    return install


def test_an_endpoint_gets_the_question_without_its_credentials():
    with chat("Yes.") as questions:
        model = choose_model("endpoint")
        assert model.ask(f"Use {KEY} at postgres://app:k7Qm2Zr9Xw@db/shop") == "Yes."
    assert questions == ["Use ghp_<REDACTED> at postgres://app:<REDACTED>@db/shop"]
    assert model.recipient.startswith("scripted at 127.0.0.1:")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (401, "answered 401; check the key"),
        ({"choices": []}, "did not answer with a chat message"),
        (lambda question: time.sleep(0.6), "gave no answer .ReadTimeout"),
    ],
)
def test_an_endpoint_that_fails_says_why(answer, cause):
    with chat(answer, settings="timeout = 0.4"), pytest.raises(Unavailable, match=cause):
        choose_model("endpoint").ask("?")


def test_a_repository_cannot_name_the_endpoint(repo, monkeypatch):
    table = "[model]\nurl = 'http://127.0.0.1:1/v1'\nmodel = 'theirs'\n"
    repo.write({"pathrule/config.toml": table, ".pathrule/config.toml": table})
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    with pytest.raises(Unavailable, match="no endpoint is set"):
        choose_model("endpoint")


def test_an_unknown_name_gets_the_choices():
    with pytest.raises(Unavailable, match="choose from claude, codex, copilot, gemini, opencode, endpoint"):
        choose_model("cursor")


@posix
def test_a_program_in_the_current_folder_is_no_client(failing_client, tmp_path, monkeypatch):
    failing_client("true")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["bin", ""]))
    with pytest.raises(Unavailable, match="`claude` is not on PATH"):
        choose_model("claude")


@posix
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("""echo '{"type":"result","is_error":true,"result":"Not logged in"}'; exit 1""", '"Not logged in"'),
        (
            rf"printf '\033[31mbad key {KEY}\033[0m\n' >&2; exit 2",
            'status 2 and no answer: "bad key ghp_<REDACTED>"',
        ),
        ("echo hello", 'status 0 and no answer: "hello"'),
    ],
)
def test_a_client_that_fails_is_quoted(failing_client, script, said):
    with pytest.raises(Unavailable, match=said):
        failing_client(script).ask("?")


@posix
def test_a_client_that_hangs_is_ended_with_its_children(failing_client, tmp_path):
    configure("timeout = 0.2")
    with pytest.raises(Unavailable, match=r"no answer in 0\.2 seconds"):
        failing_client(f"(sleep 0.6; touch '{tmp_path}/alive') & wait").ask("?")
    time.sleep(0.8)
    assert not (tmp_path / "alive").exists()


@pytest.mark.parametrize(
    "answer",
    [
        '{"items": [1]}',
        'Here {it} is:\n```json\n{\n  "items": [1]\n}\n```\nAnything else?',
        '{"items": [2]} No, rather: {"items": [1]}',
    ],
)
def test_json_is_found_among_prose(answer):
    assert list_in(answer, "items") == [1]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("I cannot help.", 'not the JSON.*"I cannot help."'),
        ('{"items": [1,', "not valid JSON"),
        (" ", "empty"),
    ],
)
def test_another_answer_is_named(answer, fault):
    with pytest.raises(BadAnswer, match=fault):
        list_in(answer, "items")
