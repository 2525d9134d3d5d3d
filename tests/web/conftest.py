import os

import pytest

from tests.support.records import PERSON
from tests.web import shop
from tests.web.site import CHROMIUM, chromium, plain_client, served


@pytest.fixture
def site(repo):
    shop.stock(repo)
    with served(repo.root, actor=PERSON) as running:
        yield running


@pytest.fixture
def stranger():
    """An HTTP client without the cookie."""
    with plain_client() as client:
        yield client


@pytest.fixture
def client(site):
    with site.client() as admitted:
        yield admitted


@pytest.fixture(scope="module")
def browser():
    """Playwright's event loop would disturb other tests, so it ends with the module."""
    if not CHROMIUM:
        (pytest.fail if os.environ.get("LIVE_REQUIRED") else pytest.skip)("chromium is not on PATH")
    with chromium() as running:
        yield running
