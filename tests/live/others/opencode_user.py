"""Starts OpenCode's server, sends it one prompt, and waits until it has been idle for a while."""

import json
import subprocess
import sys
import time
from urllib.request import Request, urlopen

PORT = 8472
QUIET_SECONDS = 4


def ask(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    with urlopen(
        Request(f"http://127.0.0.1:{PORT}{path}", data, {"Content-Type": "application/json"})
    ) as reply:
        return json.load(reply)


if __name__ == "__main__":
    program, prompt = sys.argv[1:]
    with subprocess.Popen([program, "serve", "--port", str(PORT)], stdout=subprocess.PIPE) as server:
        try:
            next(line for line in server.stdout if b"listening" in line)
            ask(
                f"/session/{ask('/session', {})['id']}/message", {"parts": [{"type": "text", "text": prompt}]}
            )
            last_busy = time.monotonic()
            while time.monotonic() - last_busy < QUIET_SECONDS:
                time.sleep(0.1)
                last_busy = time.monotonic() if ask("/session/status") else last_busy
        finally:
            server.kill()
