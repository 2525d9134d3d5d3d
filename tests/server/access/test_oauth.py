"""One real server with OAuth, which clients reach by its audience's URL."""

import contextlib
import time

import anyio
import httpx2
import jwt
import pytest
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from pathrule.server.access.guard import MAX_BODY_BYTES
from pathrule.server.toolbox import TOOLS
from tests.support import mcp
from tests.support.cli import pathrule
from tests.support.issuer import AUDIENCE, running_issuer

METADATA = "https://records.localhost/.well-known/oauth-protected-resource/team/mcp"


@pytest.fixture(scope="module")
def issuer():
    with running_issuer() as issuer:
        yield issuer


@pytest.fixture
def url(site, issuer):
    flags = ("--oauth-issuer", issuer.name, "--oauth-audience", AUDIENCE)
    return site.once(issuer, lambda: mcp.http_server(site.repo, *flags))


def post(url, token, message=None, padding=b"", **headers):
    if token:
        headers["Authorization"] = f"Bearer {token}"
    headers |= {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", **(message or {})}
    body = httpx2.Request("POST", url, json=message).content + padding
    return httpx2.post(url, content=body, headers=headers, trust_env=False, verify=False)


def call(tool):
    return {"method": "tools/call", "params": {"name": tool, "arguments": {}}}


class Proxy(httpx2.AsyncHTTPTransport):
    """Sends what is meant for the audience's host to the server, with its Host header as it was."""

    def __init__(self, url):
        super().__init__(verify=False)
        self.server = httpx2.URL(url)

    async def handle_async_request(self, request):
        url = request.url
        if url.host == "records.localhost":
            url = self.server.copy_with(path=url.path.removeprefix("/team"))
        assert url.host == "127.0.0.1"
        passed_on = httpx2.Request(request.method, url, headers=request.headers, stream=request.stream)
        return await super().handle_async_request(passed_on)


@contextlib.asynccontextmanager
async def signing_in(url):
    def client(**options):
        return httpx2.AsyncClient(transport=Proxy(url), timeout=mcp.TIMEOUT, **options)

    async with client(follow_redirects=True) as browser, anyio.create_task_group() as tabs:

        async def open_url(address):
            tabs.start_soon(browser.get, address)

        auth = BrowserAuth("tester", open_url=open_url, http_client_factory=client)
        async with client(auth=auth) as http, streamable_http_client(AUDIENCE, http_client=http) as streams:
            yield streams


@pytest.mark.parametrize("mode", mcp.MODES)
def test_the_sdks_client_signs_in_and_asks_again_to_write(url, issuer, repo, mode):
    repo.record("memory", "note")
    issuer.grants, before = ["records:read"], issuer.asked.count("/token")
    with mcp.connect(signing_in(url), mode) as client:
        assert client.call("read_records", ids=["note"])["records"]
        assert all(tool.annotations.read_only_hint for tool in client.list_tools().tools)
        assert issuer.asked.count("/token") == before + 1
        written = client.call("write_memory", title="Signed in", body="With a wider scope.")
        assert issuer.asked.count("/token") == before + 2
    assert "With a wider scope." in repo.read(written["file"])


def test_a_refusal_points_to_metadata_that_needs_no_token(url, issuer):
    for token in (None, "wrong"):
        answer = post(url, token)
        assert answer.status_code == 401
        assert f'resource_metadata="{METADATA}"' in answer.headers["WWW-Authenticate"]
    with httpx2.Client(base_url=url.removesuffix("mcp"), trust_env=False, verify=False) as client:
        for path in (httpx2.URL(METADATA).path, "/.well-known/oauth-protected-resource"):
            assert client.get(path, headers={"Host": "records.localhost"}).json() == {
                "resource": AUDIENCE,
                "authorization_servers": [issuer.name],
                "scopes_supported": ["records:read", "records:write"],
                "bearer_methods_supported": ["header"],
            }
            assert client.get(path, headers={"Host": "other.test"}).status_code == 421


def test_every_claim_is_checked(url, issuer):
    now = time.time()
    statuses = [
        ({}, 200),
        ({"aud": ["urn:other", AUDIENCE]}, 200),
        ({"aud": AUDIENCE + "/"}, 200),
        ({"aud": AUDIENCE + "/more"}, 401),
        ({"aud": "https://records.localhost"}, 401),
        ({"aud": ["urn:other"]}, 401),
        ({"aud": None}, 401),
        ({"iss": issuer.name[:-1]}, 401),
        ({"iss": issuer.name + "/other"}, 401),
        ({"iss": None}, 401),
        ({"exp": now - 2}, 401),
        ({"exp": "soon"}, 401),
        ({"exp": None}, 401),
        ({"nbf": now + 20, "iat": now + 20}, 200),
        ({"nbf": now + 600}, 401),
        ({"scope": "openid records:read profile"}, 200),
        ({"scope": ["records:read"]}, 200),
        ({"scope": None, "scp": "openid records:read"}, 200),
        ({"scope": None, "scp": ["openid", "records:write"]}, 200),
        ({"scope": "records:readonly records"}, 403),
        ({"scope": {"records:read": False}}, 403),
        ({"scope": None}, 403),
    ]
    assert [(each, post(url, issuer.token(**each)).status_code) for each, _ in statuses] == statuses


def test_only_a_signature_of_the_issuers_counts(url, issuer):
    header, claims, signature = issuer.token().split(".")
    wider = issuer.token(scope="records:write").split(".")[1]
    plain = jwt.decode(issuer.token(), options={"verify_signature": False})
    for token in (
        f"{header}.{wider}.{signature}",
        f"{header}.{claims}.",
        jwt.encode(plain, None, "none", {"kid": "first"}),
        jwt.encode(plain, issuer.keys["first"][2]["x"], "HS256", {"kid": "first"}),
        *(
            f"{jwt.utils.base64url_encode(odd).decode()}.{claims}.{signature}"
            for odd in (b'{"alg": []}', b'{"alg": "RS256"}', b'{"alg": "ES256", "kid": 1}', b"[" * 5000)
        ),
    ):
        assert post(url, token).status_code == 401, token[:200]


def test_each_tool_that_writes_needs_the_wider_scope(url, issuer):
    reader, writer = issuer.token(), issuer.token(scope="records:write")
    for name, tool in TOOLS.items():
        answer = post(url, reader, call(name))
        assert answer.status_code == (200 if tool.effect.read_only_hint else 403), name
    challenge = post(url, reader, call("write_rule")).headers["WWW-Authenticate"]
    assert 'error="insufficient_scope"' in challenge and 'scope="records:read records:write"' in challenge
    assert "Field required" in post(url, writer, call("write_rule")).text


def test_hosts_origins_and_bodies_are_guarded_as_without_oauth(url, issuer):
    token = issuer.token()
    assert post(url, token, Host="records.localhost:8443").status_code == 200
    assert post(url, token, Host="other.test").status_code == 421
    assert post(url, token, Origin="https://records.localhost").status_code == 403
    assert post(url, token, padding=b" " * MAX_BODY_BYTES).status_code == 413
    assert post(url, token, padding=b"\xff").status_code == 400


def test_static_tokens_work_beside_oauth(url):
    with mcp.connect(mcp.over_http(url)) as client:
        assert client.call("write_memory", title="Static", body="Still works.")["id"] == "static"
    with mcp.connect(mcp.over_http(url, mcp.READ_TOKEN)) as client:
        assert "read-only" in client.refusal("delete_record", id="static")


def test_a_stream_ends_with_its_token(url, issuer):
    async def listen(client):
        with anyio.fail_after(mcp.TIMEOUT):
            async with client.listen(resources_list_changed=True) as stream:
                return [event async for event in stream]

    expiry = int(time.time()) + 2
    with mcp.connect(mcp.over_http(url, issuer.token(exp=expiry)), "2026-07-28") as connection:
        assert connection.portal.call(listen, connection.client) == []
    assert time.time() >= expiry


ISSUER, OURS = ["--oauth-issuer", "https://issuer.test"], ["--oauth-audience", AUDIENCE]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([*ISSUER, *OURS], "need --http"),
        (["--http", *ISSUER], "together"),
        (["--http", *OURS], "together"),
        (["--http", "--oauth-issuer", "http://issuer.test", *OURS], "must begin with https://"),
        (["--http", "--oauth-issuer", "http://localhost.issuer.test", *OURS], "must begin with https://"),
        (["--http", "--oauth-issuer", "issuer.test", *OURS], "--oauth-issuer takes a URL"),
        (["--http", "--oauth-issuer", "", *OURS], "--oauth-issuer takes a URL"),
        (["--http", *ISSUER, "--oauth-audience", "api://records"], "--oauth-audience takes a URL"),
        (["--http", *ISSUER, "--oauth-audience", AUDIENCE + "#part"], "--oauth-audience takes a URL"),
    ],
)
def test_faulty_flags_are_named(repo, flags, cause):
    assert cause in pathrule(repo.root, "mcp", *flags, code=2).err
