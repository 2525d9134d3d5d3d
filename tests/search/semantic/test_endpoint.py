import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from pathrule.base.places import cache_folder
from pathrule.operations.search import search, with_meaning
from pathrule.search.rank import LIKELY, SURE, rank_prompt
from pathrule.search.semantic import neighbours

TOPICS = [("cents", "dollars"), ("screen", "blind"), ("webhook", "callback")]
KEY = "made-up-key"


class ScriptedModel(BaseHTTPRequestHandler):
    """One dimension a topic. Answers come in reverse order, as the protocol allows."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**request, "path": self.path, "key": self.headers["Authorization"]})
        vectors = [
            [float(any(word in text for word in topic)) for topic in TOPICS] for text in request["input"]
        ]
        data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]
        status, body = self.server.answer or (200, json.dumps({"data": data[::-1]}))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(configure, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        server.requests, server.answer = [], None
        server.config = f'url = "http://127.0.0.1:{server.server_port}/v1/"\napi_key_env = "MY_KEY"\n'
        configure(server.config + 'model = "small"')
        monkeypatch.setenv("MY_KEY", KEY)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def ids(result):
    return [found.id for found in result.records]


def texts_sent(server):
    requests, server.requests = server.requests, []
    return sum(len(request["input"]) for request in requests)


def fallback_notice(workspace):
    result = search(workspace, "integer dollars")
    assert (ids(result), result.by_meaning) == (["money"], False)
    (notice,) = result.notices
    assert "words only" in notice
    assert KEY not in notice
    return notice


def test_words_and_meaning_are_fused_and_filtered(workspace, server):
    result = search(workspace, "blind callback backoff")
    assert (ids(result), result.by_meaning, result.notices) == (["backoff", "a11y"], True, [])
    assert ids(search(workspace, "blind callback", types=["memory"])) == ["a11y"]
    assert {(r["path"], r["model"], r["key"]) for r in server.requests} == {
        ("/v1/embeddings", "small", f"Bearer {KEY}")
    }


def test_a_version_is_embedded_once_for_each_model(workspace, server, repo, configure):
    def embedded():
        assert search(workspace, "dollars").by_meaning
        return texts_sent(server) - 1

    assert (embedded(), embedded()) == (3, 0)
    repo.record("memory", "money", "We take only barter.")
    assert (embedded(), ids(search(workspace, "dollars")), texts_sent(server)) == (1, [], 1)
    configure(server.config + 'model = "large"')
    assert embedded() == 3


def test_a_large_store_is_embedded_over_several_calls(workspace, server, repo, monkeypatch):
    for n in range(200):
        repo.record("memory", f"note-{n}", "About screen sizes.")
    monkeypatch.setattr(neighbours, "TIMEOUT", -1)
    assert "171 records are not embedded yet" in search(workspace, "dollars").notices[0]
    steps = []
    result = search(workspace, "dollars", progress=lambda *step: steps.append(step))
    assert (ids(result), result.notices, steps[-1]) == (["money"], [], (171, 171))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, f"bad key {KEY}"), "401; check the key"),
        ((500, ""), "500"),
        ((307, ""), "307"),
        ((200, "<html>"), "one embedding for each text"),
        ((200, '{"data": [{"embedding": [NaN]}]}'), "one embedding for each text"),
        ((200, '{"data": [{"embedding": [1.0]}]}'), "one embedding for each text"),
        ((200, '{"data": [{"embedding": []}]}'), "empty vector"),
    ],
)
def test_a_bad_answer_falls_back_to_words_until_it_is_mended(workspace, server, answer, cause):
    server.answer = answer
    assert cause in fallback_notice(workspace)
    server.answer = None
    assert ids(search(workspace, "dollars")) == ["money"]


def test_a_server_that_has_stopped_falls_back(workspace, server):
    server.shutdown()
    server.server_close()
    assert "gave no answer" in fallback_notice(workspace)


def test_without_its_key_nothing_is_sent(workspace, server, monkeypatch):
    monkeypatch.delenv("MY_KEY")
    assert "MY_KEY" in fallback_notice(workspace)
    assert not server.requests


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model = ", "not valid TOML"),
        ("modle = 'x'", "semantic.modle"),
        ("model = 'x'\nurl = 'ftp://127.0.0.1'", "semantic.url"),
        (f"model = 'x'\napi_key_env = '{KEY}'", "semantic.api_key_env"),
        (f"model = 'x'\napi_key = '{KEY}'", "semantic.api_key"),
    ],
)
def test_a_bad_config_is_named(workspace, configure, text, cause):
    configure(text)
    notice = fallback_notice(workspace)
    assert cause in notice
    assert "config.toml" in notice


def test_damaged_vectors_are_made_anew(workspace, server):
    search(workspace, "dollars")
    (file,) = Path(cache_folder()).glob("*.vectors")
    file.write_bytes(b"rubbish" * 1000)
    assert "damaged" in fallback_notice(workspace)
    assert ids(search(workspace, "dollars")) == ["money"]


def test_a_repository_cannot_turn_it_on(workspace, server, repo, home, monkeypatch):
    for file in home.rglob("config.toml"):
        text = file.read_text("utf-8")
        file.unlink()
    repo.write({".pathrule/config.toml": f"format = 1\n{text}", "here/pathrule/config.toml": text})
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("XDG_CONFIG_HOME", "here")
    assert not search(workspace, "dollars").by_meaning
    assert not server.requests


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("help blind people", {"a11y": LIKELY}),
        ("integer dollars in the sidebar menu", {"money": SURE}),
        ("retry with exponential backoff, for blind people", {"backoff": SURE, "a11y": LIKELY}),
    ],
)
def test_a_prompts_hits_gain_from_meaning(workspace, server, prompt, expected):
    current = workspace.cache()
    hits, notice = with_meaning(current, prompt, rank_prompt(current.db, prompt))
    assert ({current.by_number([hit.number])[0].id: hit.confidence for hit in hits}, notice) == (expected, "")


@pytest.mark.parametrize("prompt", ["ok go ahead", "<task-notification>blind dollars"])
def test_small_talk_is_not_sent(workspace, server, prompt):
    assert with_meaning(workspace.cache(), prompt, []) == ([], "")
    assert not server.requests
