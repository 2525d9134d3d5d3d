import pytest

from pathrule.web.access import Access
from pathrule.web.app import MOST_FORM_BYTES
from pathrule.workspace import Actor
from tests.support.cli import pathrule
from tests.web import shop
from tests.web.site import served, words

RECORD = ".pathrule/rules/no-force-push.md"


def removal(repo):
    version = pathrule(repo.root, "show", "no-force-push", "--json").json["version"]
    return f"remove?id=no-force-push&version={version}"


def test_the_token_is_exchanged_for_a_cookie_that_only_our_pages_get(site, stranger):
    response = stranger.get(site.access.link)
    assert (response.status_code, response.headers["location"]) == (303, site.access.base)
    cookie, token = response.headers["set-cookie"], site.access.link.partition("=")[2]
    assert {"HttpOnly", "SameSite=lax", f"Path={site.access.base}"} <= set(cookie.split("; "))
    page = stranger.get(site.base)
    assert page.status_code == 200 and token not in cookie + page.text


def test_the_link_for_the_browser_works_once(site, stranger):
    link = site.access.one_time_link()
    assert [stranger.get(each).status_code for each in (link, link, site.access.link)] == [303, 403, 303]


def test_a_stranger_learns_nothing(site, stranger):
    other_run = Access(site.port)
    tries = [other_run.link, site.base, site.base + "records", site.base + "nowhere"]
    tries += [
        site.origin + path for path in ("/", "/?token=", "/?token=é", "/static/x", "/static/%2e%2e/app.py")
    ]
    responses = [stranger.get(url) for url in tries]
    responses.append(stranger.post(f"{site.origin}/static/base.css", headers={"Origin": site.origin}))
    responses.append(stranger.get(site.base, headers={"Cookie": f"pathrule-{site.port}=guess"}))
    for response in responses:
        assert response.status_code in (403, 404, 405) and "set-cookie" not in response.headers
        assert site.access.base not in response.text and "répo" not in response.text
    assert "link that pathrule ui printed" in words(responses[0])


def test_only_our_own_host_names_are_answered(site, client):
    for host in (f"shop.example:{site.port}", "127.0.0.1", f"localhost.example:{site.port}", "localhost:1"):
        for url in ("", site.access.link):
            assert client.get(url, headers={"Host": host, "Origin": f"http://{host}"}).status_code == 403
    local = f"localhost:{site.port}"
    assert client.get("", headers={"Host": local, "Origin": f"http://{local}"}).status_code == 200


def test_a_change_needs_a_post_from_this_page_with_a_version(repo, site, client):
    url = removal(repo)
    assert client.get(url).status_code == 405
    assert client.post("remove?id=no-force-push").status_code == 400
    for origin in ("", "null", "http://shop.example", "http://127.0.0.1:1", f"https://127.0.0.1:{site.port}"):
        assert client.post(url, headers={"Origin": origin}).status_code == 403
    assert (repo.root / RECORD).exists()
    assert client.post(url).status_code == 200 and not (repo.root / RECORD).exists()


def test_a_record_that_changed_meanwhile_is_not_removed(repo, client):
    url = removal(repo)
    repo.write({RECORD: repo.read(RECORD) + "A new line.\n"})
    response = client.post(url)
    assert response.status_code == 409 and "nothing was done" in words(response)
    assert repo.read(RECORD).endswith("A new line.\n")


def test_a_page_that_an_agent_started_cannot_remove_a_strict_rule(repo):
    shop.stock(repo)
    with served(repo.root, actor=Actor("claude-code")) as site, site.client() as client:
        assert client.post(removal(repo)).status_code == 400
    assert (repo.root / RECORD).exists()


def test_the_way_back_stays_on_this_site(repo, site, client):
    response = client.post(removal(repo) + "&back=//shop.example", follow_redirects=False)
    assert response.headers["location"].startswith(site.access.base)


@pytest.mark.parametrize("wrap", [bytes, lambda data: iter([data])], ids=["with a length", "chunked"])
def test_a_form_has_a_limit(client, wrap):
    response = client.post("try", content=wrap(b"command=" + b"x" * MOST_FORM_BYTES))
    assert response.status_code == 413 and "1 MiB" in words(response)


def test_every_answer_carries_the_policy(site, client, stranger):
    answers = [client.get(url) for url in ("", "nowhere", "record?id=x", f"{site.origin}/static/base.css")]
    for response in [*answers, stranger.get(site.base), stranger.get(site.access.link)]:
        policy = response.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "script" not in policy
        assert response.headers["referrer-policy"] == "same-origin"
        assert response.headers["cache-control"] == "no-store"
