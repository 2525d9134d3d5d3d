"""Finding an issuer and following its keys. The guard runs in this process, on a clock that tests move."""

import anyio
import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import Response

from pathrule.server.access import issuer as following
from pathrule.server.access.guard import Guard
from pathrule.server.access.issuer import KEYS_LAST, PAUSE
from pathrule.server.access.oauth import OAuth
from pathrule.server.access.static import StaticTokens
from tests.support.issuer import AUDIENCE, OPENID, RFC_8414, running_issuer
from tests.support.mcp import TOKEN

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def issuer():
    with running_issuer() as issuer:
        yield issuer


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 0

    monkeypatch.setattr(following, "monotonic", lambda: Clock.now)
    return Clock


class Guarded(httpx.AsyncClient):
    def __init__(self, issuer_url):
        security = TransportSecuritySettings(allowed_hosts=["records.localhost"])
        guard = Guard(Response(), StaticTokens(TOKEN, ""), OAuth(issuer_url, AUDIENCE), security)
        super().__init__(transport=httpx.ASGITransport(guard), base_url="https://records.localhost")

    async def answer(self, token):
        return await self.post("/mcp", headers={"Authorization": f"Bearer {token}"})

    async def status(self, token):
        return (await self.answer(token)).status_code


@pytest.mark.parametrize(
    ("typed", "own", "metadata_at"),
    [
        ("", "", RFC_8414),
        ("/", "", OPENID),
        ("/", "/", OPENID),
        ("", "/", OPENID),
        ("/oauth2/default", "/oauth2/default", f"{RFC_8414}/oauth2/default"),
        ("/tenant", "/tenant", f"{OPENID}/tenant"),
        ("/realms/team", "/realms/team", f"/realms/team{OPENID}"),
        ("/application/o/records", "/application/o/records/", f"/application/o/records{OPENID}"),
    ],
)
async def test_an_issuer_is_found_and_published_as_it_spells_itself(issuer, typed, own, metadata_at):
    issuer.name, issuer.metadata_at = issuer.origin + own, metadata_at
    server = Guarded(issuer.origin + typed)
    metadata = await server.get("/.well-known/oauth-protected-resource")
    assert metadata.json()["authorization_servers"] == [issuer.name]
    assert await server.status(issuer.token()) == 200


async def test_keys_of_each_kind_sign_only_as_they_are_published(issuer):
    key = rsa.generate_private_key(65537, 2048)
    issuer.publish("rsa", key, "RS256", alg="RS256", use="sig")
    issuer.publish("any-algorithm", key, "PS384")
    issuer.publish("edwards", ed25519.Ed25519PrivateKey.generate(), "EdDSA")
    issuer.publish("other-algorithm", key, "RS512", alg="RS256")
    issuer.publish("encrypting", use="enc")
    issuer.publish("damaged", x="?")
    server = Guarded(issuer.name)
    statuses = [await server.status(issuer.token(name)) for name in issuer.keys]
    assert statuses == [200, 200, 200, 200, 401, 401, 401]
    assert await server.status(issuer.token("edwards", header={})) == 200


async def test_a_new_key_works_at_once_and_a_withdrawn_one_stops(issuer, clock):
    server, old = Guarded(issuer.name), issuer.token()
    assert await server.status(old) == 200
    issuer.publish("second")
    assert [await server.status(issuer.token("second")), await server.status(old)] == [200, 200]
    del issuer.keys["first"]
    clock.now += KEYS_LAST
    assert [await server.status(old), await server.status(issuer.token("second"))] == [401, 200]
    clock.now += PAUSE
    issuer.publish("second")
    assert await server.status(issuer.token("second")) == 200


async def test_unknown_keys_cause_one_fetch_in_a_pause(issuer, clock):
    server = Guarded(issuer.name)

    async def refused(number):
        assert await server.status(issuer.token(header={"kid": str(number)})) == 401

    for fetches in (1, 2):
        async with anyio.create_task_group() as tasks:
            for number in range(10):
                tasks.start_soon(refused, number)
        await refused(10)
        assert await server.status(issuer.token()) == 200
        assert issuer.asked.count("/keys") == fetches
        clock.now += PAUSE


async def test_it_fails_closed_while_the_issuer_is_down_and_recovers(issuer, clock, caplog):
    server, token = Guarded(issuer.name), issuer.token()
    assert await server.status(token) == 200
    issuer.status = 500
    assert await server.status(token) == 200
    clock.now += KEYS_LAST
    answer = await server.answer(token)
    assert (answer.status_code, answer.headers["Retry-After"]) == (503, str(PAUSE))
    assert f"{issuer.name}{RFC_8414} answered 500" in answer.json()["error_description"]
    asked = len(issuer.asked)
    assert [await server.status(each) for each in (token, TOKEN, "wrong")] == [503, 200, 401]
    assert len(issuer.asked) == asked and caplog.text.count("answered 500") == 1
    issuer.status = 200
    clock.now += PAUSE
    assert await server.status(token) == 200
    assert "answers again" in caplog.text


async def test_a_silent_issuer_holds_up_only_the_tokens_that_need_it(issuer, monkeypatch):
    server = Guarded(issuer.name)
    assert await server.status(issuer.token()) == 200
    issuer.publish("second")
    issuer.answering.clear()
    issuer.asked.clear()
    statuses = []

    async def ask(token):
        statuses.append((token, await server.status(token)))

    known, new = issuer.token(), issuer.token("second")
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(ask, new)
        while not issuer.asked:
            await anyio.sleep(0.01)
        await ask(known)
        issuer.answering.set()
    assert statuses == [(known, 200), (new, 200)]
    monkeypatch.setattr(following, "TIMEOUT", 0.05)
    issuer.answering.clear()
    assert "no answer came" in (await Guarded(issuer.name).answer(known)).text


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("name", "https://other.test", "it calls itself 'https://other.test'"),
        ("metadata_at", "/elsewhere", f"{OPENID} answered 404"),
        ("keys_url", "http://other.test/keys", "which is not https"),
        ("keys_url", None, "is not JSON with issuer and jwks_uri"),
    ],
)
async def test_an_issuer_that_cannot_be_used_is_explained(issuer, setting, value, cause):
    token = issuer.token()
    setattr(issuer, setting, value)
    answer = await Guarded(issuer.origin).answer(token)
    assert answer.status_code == 503 and cause in answer.json()["error_description"]


async def test_an_issuer_that_has_stopped_is_explained():
    with running_issuer() as issuer:
        server = Guarded(issuer.name)
    answer = await server.answer(issuer.token())
    assert answer.status_code == 503 and "gave no answer" in answer.text
    assert (await server.get("/.well-known/oauth-protected-resource")).status_code == 200
