"""Serves a repository's page from this process, and finds a browser for it."""

import html
import re
import shutil
import threading
from contextlib import contextmanager

import httpx
from playwright.sync_api import sync_playwright

from pathrule.cli.listening import listen
from pathrule.web.access import ADDRESS, Access
from pathrule.web.app import build_server
from pathrule.web.pages import rules
from pathrule.workspace import Workspace

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_NO_NETWORK = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Site:
    def __init__(self, port):
        self.port = port
        self.access = Access(port)
        self.origin = f"http://127.0.0.1:{port}"
        self.base = self.origin + self.access.base

    @contextmanager
    def client(self):
        """An HTTP client that has followed the link, and sends an Origin as a browser does."""
        with plain_client(
            base_url=self.base, headers={"Origin": self.origin}, follow_redirects=True
        ) as client:
            client.get(self.access.link).raise_for_status()
            yield client


def plain_client(**options):
    """Without proxies, and without the certificates that take long to load."""
    return httpx.Client(trust_env=False, verify=False, timeout=120, **options)


def words(response):
    """What a reader sees of a page's main part."""
    main = response.text.partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())


def hold_replays(monkeypatch):
    """Have a draft's replay wait for the event that this returns."""
    may_start, replay = threading.Event(), rules.replay_rule
    monkeypatch.setattr(rules, "replay_rule", lambda *given: may_start.wait(60) and replay(*given))
    return may_start


@contextmanager
def served(root, **options):
    with listen(ADDRESS, 0) as listener:
        site = Site(listener.getsockname()[1])
        server = build_server(Workspace.find(root, **options), site.access)
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield site
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*_NO_NETWORK, "--disable-quic"])
        yield browser
        browser.close()
