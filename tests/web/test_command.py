import os
import signal
import subprocess
import sys

import pytest

from pathrule.cli.listening import listen
from pathrule.web.access import ADDRESS
from tests.support.cli import pathrule
from tests.web import shop
from tests.web.site import words


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize("options", [[], ["--no-open"]])
def test_it_serves_until_it_is_interrupted(repo, stranger, options):
    shop.stock(repo)
    # This browser only prints the link that it is given.
    env = {**os.environ, **repo.env, "BROWSER": "echo"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(["pathrule", "ui", *options], cwd=repo.root / "web", env=env, **pipes) as ui:
        try:
            links = [ui.stdout.readline().strip() for _ in range(1 if options else 2)]
            pages = [stranger.get(link, follow_redirects=True) for link in links]
            ui.send_signal(signal.SIGINT)
            rest, errors = ui.communicate(timeout=30)
        finally:
            ui.kill()
    assert len(set(links)) == len(links) and links[0].startswith("http://127.0.0.1:")
    assert all("Shared history is never rewritten" in words(page) for page in pages)
    assert (ui.returncode, rest, errors.count("\n")) == (0, "", 1)


def test_a_port_in_use_is_named(repo):
    shop.stock(repo)
    with listen(ADDRESS, 0) as taken:
        address, port = taken.getsockname()
        outcome = pathrule(repo.root, "ui", "--no-open", "--port", port, code=2)
    assert address == "127.0.0.1"
    assert f"port {port}: it is in use" in outcome.err and "--port" in outcome.err and not outcome.out


def test_a_repository_without_pathrule_is_told_what_to_do(repo):
    assert "pathrule init" in pathrule(repo.root, "ui", "--no-open", code=2).err
