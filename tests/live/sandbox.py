"""Runs a client in a network namespace of its own, where all it can reach is the test's scripted model.

The test process stays outside, and serves a socket that was opened inside.
"""

import contextlib
import functools
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8471
MODEL_URL = f"http://127.0.0.1:{PORT}"
"""The same for every run, as each has its own loopback."""
TIMEOUT = 180


def run(command, model, *, cwd, env, stdin=""):
    """Run a command with exactly this environment, and return its CompletedProcess.

    `model(path, body)` answers each request: with a dict for JSON, a string for server-sent events, or
    None for 404. `body` is the parsed JSON, or None.
    """
    ours, theirs = socket.socketpair()
    enter = [
        sys.executable,
        "-I",
        "-S",
        Path(__file__).with_name("enter.py"),
        str(theirs.fileno()),
        str(PORT),
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with theirs:
        process = subprocess.Popen(
            [*_unshare(), *enter, *command],
            cwd=cwd,
            env=env,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
            encoding="utf-8",
            errors="replace",
            **pipes,
        )
    with ours, process:
        try:
            descriptors = socket.recv_fds(ours, 1, 1)[1]
            assert descriptors, f"could not enter a network namespace: {process.stderr.read()}"
            with _serving(socket.socket(fileno=descriptors[0]), model):
                stdout, stderr = process.communicate(stdin, timeout=TIMEOUT)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


@functools.cache
def obstacle():
    """Why this machine cannot make the namespace, or None."""
    if sys.platform != "linux" or not shutil.which("unshare"):
        return "live tests need Linux and its `unshare`, to keep the client off the network"
    trial = subprocess.run([*_unshare(), "true"], capture_output=True, encoding="utf-8")
    return f"no network namespace can be made here: {trial.stderr.strip()}" if trial.returncode else None


def server_sent(events):
    """Events as a stream, each named by its `type` if it has one."""
    names = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
    return "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))


def _unshare():
    return [shutil.which("unshare"), "--net", *(["--map-root-user"] if os.geteuid() else [])]


@contextlib.contextmanager
def _serving(listener, model):
    with ThreadingHTTPServer(listener.getsockname(), _Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket, server.model = listener, model
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.model(self.path.partition("?")[0], json.loads(body) if body else None)
        streamed = isinstance(reply, str)
        data = (reply if streamed else json.dumps(reply or {})).encode()
        self.send_response(404 if reply is None else 200)
        self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *arguments):
        """Keep test output quiet."""
