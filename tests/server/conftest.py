"""A server takes over a second to start, so the tests share a few, and one repository that is emptied."""

import contextlib
import shutil

import pytest

from tests.support import mcp
from tests.support.cli import pathrule
from tests.support.repo import Repo


class Site:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.home = folder / "my hôme"
        self.repo = None
        self._running = {}

    def reset(self, gitconfig):
        if self.repo is None:
            self.home.mkdir()
            shutil.copy(gitconfig, self.home)
            self.repo = Repo.make(self.folder / "my répo")
            pathrule(self.repo.root, "init", "--client", "claude")
            self.repo.commit()
        self.repo.git("reset", "-q", "--hard")
        self.repo.git("clean", "-qfdx")
        for kept in (".local", "Library/Application Support"):
            shutil.rmtree(self.home / kept, ignore_errors=True)

    @property
    def url(self):
        flags = ("--allow-host", "records.test", "--allow-origin", "https://app.test")
        return self.once("http", lambda: mcp.http_server(self.repo, *flags))

    def client(self, transport, mode):
        server = (
            (lambda: mcp.over_http(self.url)) if transport == "http" else lambda: mcp.over_stdio(self.repo)
        )
        return self.once((transport, mode), lambda: mcp.connect(server(), mode))

    def once(self, key, start):
        if key not in self._running:
            self._running[key] = self._stack.enter_context(start())
        return self._running[key]


@pytest.fixture(scope="session")
def shared_site(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Site(tmp_path_factory.mktemp("site").resolve(), stack)


@pytest.fixture
def site(shared_site, home, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(shared_site.home))
    shared_site.reset(home / ".gitconfig")
    return shared_site


@pytest.fixture
def repo(site):
    return site.repo


@pytest.fixture(params=[(way, mode) for way in ("stdio", "http") for mode in mcp.MODES], ids="-".join)
def client(request, site):
    """Each transport, under each generation of the protocol."""
    return site.client(*request.param)


@pytest.fixture
def local(site):
    return site.client("stdio", "auto")


@pytest.fixture
def remote(site):
    return site.client("http", "auto")
