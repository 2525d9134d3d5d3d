"""A scripted model behind an OpenAI-compatible chat API, on loopback."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pathrule.models.settings import config_file


def configure(text):
    config_file().parent.mkdir(parents=True, exist_ok=True)
    config_file().write_text(f"[model]\n{text}\n", "utf-8")


@contextlib.contextmanager
def chat(*answers, settings=""):
    """Serve the user's endpoint, and yield the list of the questions that it gets.

    Each is given the next answer: a text, a status, a whole body as a dict, or a function that gives one.
    """
    questions, script = [], list(answers)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            questions.append(request["messages"][-1]["content"])
            answer = script.pop(0) if script and self.path == "/v1/chat/completions" else 404
            answer = answer(questions[-1]) if callable(answer) else answer
            body = answer if isinstance(answer, dict) else {"choices": [{"message": {"content": answer}}]}
            self.send_response(answer if isinstance(answer, int) else 200)
            self.end_headers()
            with contextlib.suppress(OSError):
                self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            """Keep test output quiet."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        configure(f"url = 'http://127.0.0.1:{server.server_port}/v1'\nmodel = 'scripted'\n{settings}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield questions
        finally:
            server.shutdown()
