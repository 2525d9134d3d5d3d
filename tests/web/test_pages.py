import html
import re
from datetime import date
from pathlib import Path

import pytest

from pathrule.web.views import PAGE_SIZE
from tests.support.claude import Claude
from tests.support.cli import pathrule
from tests.support.damage import damage_cache
from tests.support.records import CONFIG, add, workspace_of
from tests.web import shop
from tests.web.site import served, words


def follow(client, response, pattern):
    """Go where the first link that fits leads."""
    address = re.search(rf'{pattern}[^>]*href="([^"]+)"', response.text)[1]
    return client.get(response.url.join(html.unescape(address)))


def tree_rows(response):
    return set(map(html.unescape, re.findall(r'name="path" value="([^"]+)" title', response.text)))


def test_a_path_shows_its_records_their_cost_and_the_tree(client, claude):
    path = "services/billing/webhooks/receive.py"
    pushed, page = claude.read(path).context, words(client.get("", params={"path": path}))
    assert f"{len(pushed):,} of 6,000 characters 6 records apply" in page
    assert " ".join(pushed.split()) in page and "The index lags" not in page
    assert "billing 1 3 1 webhooks · 0 2 1" in page


def test_every_kind_of_scope_in_the_tree_leads_to_its_record(repo, client):
    scopes = ["*.tsx", "web/**/*.test.ts", "{api,db}/README.md", "web/app/[id]", "docs/a b&c.md"]
    for n, scope in enumerate(scopes):
        repo.record("memory", f"scoped-{n}", paths=[scope])
    for n, scope in enumerate(scopes):
        assert scope in tree_rows(client.get("", params={"path": scope.rpartition("/")[0]})), scope
        assert f"scoped-{n}" in words(client.get("", params={"path": scope})), scope


def test_a_pattern_gives_the_records_of_that_scope(repo, client):
    scopes = {"both": "web/**/*.{ts,tsx}", "top": "./*.ts", "any-ts": "*.ts", "any-tsx": "*.tsx"}
    for name, scope in scopes.items():
        repo.record("memory", name, paths=[scope])
    for scope, expected in [
        ("web/**/*.{ts,tsx}", {"both"}),
        ("./*.ts", {"top"}),
        ("*.tsx", {"any-tsx", "both"}),
        ("*.go", set()),
    ]:
        for route in ("", "records"):
            page = client.get(route, params={"path": scope})
            assert set(re.findall(r"record\?id=([\w-]+)", page.text)) == expected, (route, scope)
    assert 'title="./*.ts" aria-current' in client.get("?path=./*.ts").text


def test_the_scope_that_matched_is_shown(repo, client):
    repo.record("memory", "wide", "Walrus.", paths=["api", "docs", "db", "jobs", "web/**/*.{ts,tsx}"])
    for url in ("?", "records?", "records?q=walrus&"):
        assert "wide web/**/*.{ts,tsx} api docs and 2 more" in words(client.get(f"{url}path=web/a.ts")), url
    assert "web/a.ts is in web/**/*.{ts,tsx}" in words(client.get("?path=web/a.ts"))


def test_every_file_is_reached_through_the_tree_or_by_its_name(repo, client):
    repo.write({"tools/deep/er/Lonely [1].sh": "", "README.md": "", "web/src/{a,b}.ts": ""})
    (repo.root / "outside").symlink_to(repo.root.parent)
    seen, waiting = set(), {"."}
    while waiting:
        seen.add(path := waiting.pop())
        rows = tree_rows(client.get("", params={"path": path}))
        waiting |= {row for row in rows if not row.startswith(".pathrule/")} - seen
    assert {*shop.FILES, "tools/deep/er/Lonely [1].sh", "README.md", "web/src/{a,b}.ts"} < seen
    assert not any(path.startswith(("outside/", ".git/")) for path in seen)
    found = words(client.get("", params={"path": "lonely [1"}))
    assert "1 file has it in its path tools/deep/er/Lonely [1].sh" in found


def test_a_prompt_shows_why_and_a_draft_is_left_out(repo, client):
    shop.neglect(repo)
    page = words(client.get("", params={"path": "services/billing", "prompt": "use ::add-a-migration"}))
    assert "the prompt names it" in page
    assert "Left out Invoices are numbered without gaps its status is draft" in page


def test_search_and_filters(client):
    for query, there, not_there in [
        ("q=refunded+twice", "Refunds need an idempotency key", "The index lags"),
        ("q=webhook&type=skill", "replay-a-webhook", "Webhooks arrive"),
        ("tag=codegen", "Generated code", "Money is never"),
        ("path=db/migrations&type=memory", "Indexes are built", "A committed migration"),
        ("q=zebra", "Nothing matches", "pathrule import"),
    ]:
        page = words(client.get(f"records?{query}"))
        assert there in page and not_there not in page, query


def test_a_record_has_its_checks_and_links(repo, client):
    page = words(client.get("record?id=generated-code"))
    assert "protect: [create, modify, delete], unless_command: make generate" in page
    assert "Links depends on The schema is the source of every client Linked from mentions The schema" in page
    shop.neglect(repo)
    assert "mentions discounts missing" in words(client.get("record?id=coupons"))


@pytest.mark.slow
def test_a_record_has_its_history(repo, client):
    for n in range(9):
        repo.record("rule", "use-pnpm", f"Take {n}.")
        repo.commit(f"Reword it, take {n}")
    repo.record("memory", "use-yarn", supersedes=["use-pnpm"])
    recent = client.get("record?id=use-pnpm")
    assert "It was replaced by use-yarn" in words(recent)
    assert re.search(r"Reword it, take 8 Test .* updated body .* -Take 7\. \+Take 8\.", words(recent))
    assert "Write down what agents should know" not in words(recent)
    assert "Write down what agents should know" in words(follow(client, recent, 'rel="next"'))
    assert "Not committed yet" in words(client.get("record?id=use-yarn"))


def test_records_that_share_an_id_can_each_be_reached(repo, client):
    mine = add(workspace_of(repo), "Mine", body="Mine alone.", layer="personal")
    Path(mine.file).rename(Path(mine.file).with_name("index-lag.md"))
    assert "Search for this id" in words(client.get("record?id=index-lag"))
    assert client.get("records?q=index-lag").text.count("record?id=index-lag&amp;layer=") == 2
    assert "Mine alone." in words(client.get("record?id=index-lag&layer=personal"))


def test_a_command_is_judged_and_not_run(repo, client):
    for command, verdict in [
        ("git push -f", "Denied"),
        ("cat > services/billing/a.py <<EOF\r\nfloat(x)\r\nEOF\r\n", "Money is never a float"),
        ("rm db/migrations/001_orders.sql", "Needs approval"),
        ("cd web && npm install", "Goes through with a warning"),
        ("cat > made <<EOF\r\ngit push -f\r\nEOF", "It breaks no rule"),
    ]:
        assert verdict in words(client.post("try", data={"command": command})), command
    assert not repo.git("status", "--porcelain")


def test_activity_has_a_chart_its_table_and_timelines(client, claude):
    heard = [
        claude.read("services/billing/refunds.py"),
        claude.plan("git push -f"),
        claude.plan("git push -f"),
    ]
    pushed, overview = sum(len(each.context) for each in heard), client.get("activity")
    assert f"<title>{date.today()}: 2 calls denied</title>" in overview.text
    assert f"<title>{date.today()}: {pushed:,} characters pushed</title>" in overview.text
    assert f"Reported {date.today()} {pushed:,} 2 " in words(overview)
    assert "Shared history is never rewritten 2 denied" in words(overview)
    timeline = words(follow(client, overview, '<th scope="row"><a'))
    assert re.search("Pushed before Read .* no-floats .* Denied before Bash no-force-push", timeline)


@pytest.mark.slow
def test_long_lists_come_in_pages_and_lose_nothing(repo, client):
    count = PAGE_SIZE + 10
    for n in range(count):
        repo.record(
            "memory", f"bulk-{n}", f"Walrus {n}.", paths=["bulk", f"pkg{n}"], links={"see": [f"x{n}"]}
        )
    for url, item in [
        ("records?path=bulk", r"id=(bulk-\d+)"),
        ("records?q=walrus", r"id=(bulk-\d+)"),
        ("?path=bulk", r"id=(bulk-\d+)"),
        ("review?kind=broken-link", r"record\?id=(bulk-\d+)"),
    ]:
        first = client.get(url)
        pages = [set(re.findall(item, each.text)) for each in (first, follow(client, first, 'rel="next"'))]
        assert len(pages[0]) <= PAGE_SIZE and sum(map(len, pages)) == len(pages[0] | pages[1]) == count, url
    first, second = (tree_rows(client.get(f"?tree_page={n}")) for n in (1, 2))
    assert len(first) == PAGE_SIZE and not first & second
    assert {f"pkg{n}" for n in range(count)} < first | second
    assert 'title="pkg9" aria-current' in client.get("?path=pkg9/a.py").text


def test_an_empty_store_says_what_to_do_next(repo):
    repo.write(CONFIG)
    advice = {
        "": "import",
        "records": "add memory",
        "activity": "doctor",
        "review": "learn",
        "removed": "remove",
    }
    with served(repo.root) as site, site.client() as client:
        for url, command in advice.items():
            assert f"pathrule {command}" in words(client.get(url))


def test_bad_input_is_explained(client):
    for url, status, cause in [
        ("?path=../elsewhere", 400, "outside the repository"),
        ("?path=a%00b", 400, "path"),
        ("records?path=a%00b", 400, "path"),
        ("records?page=0", 400, "must be a number"),
        ("records?q=x&page=" + "9" * 5000, 400, "must be a number"),
        ("records?type=cat", 400, "memory, rule, skill"),
        ("answer?to=gone", 404, "no longer kept"),
        ("record", 400, "lacks its id"),
        ("record?id=no-force-psuh", 400, "did you mean no-force-push?"),
        ("record?id=../../.git/config", 400, "no record"),
        ("review?kind=odd", 400, "must be one of"),
        ("review?kind=draft&page=7", 200, "No more findings of this kind"),
        ("activity?days=-1", 400, "must be one of"),
        ("session?id=gone", 404, "nothing of this session"),
        ("nowhere/at/all", 404, "no such page"),
    ]:
        response = client.get(url)
        assert (response.status_code, cause in words(response)) == (status, True), (url, words(response))


def test_a_faulty_record_is_named_and_the_rest_shown(repo, client):
    repo.write({".pathrule/rules/typo.md": "---\nenforcment: strict\n---\nText.\n"})
    page = words(client.get(""))
    assert ".pathrule/rules/typo.md:2" in page and "Shared history is never rewritten" in page


def test_a_record_that_does_not_load_is_listed(repo, client):
    repo.record("rule", "deploys", enforcement="sometimes", checks=[{"forbid_command": "deploy"}])
    repo.record("rule", "typo", enforcment="strict", checks=[{"forbid_command": "deploy"}])
    for url in ("records", "records?q=deploys", "records?type=rule&path=web"):
        page = words(client.get(url))
        assert "deploys does not load .pathrule/rules/deploys.md:4" in page and "typo does not" not in page
    assert "deploys" not in words(client.get("records?type=memory"))


def test_a_session_has_only_its_own_events(repo, client):
    for session, path in [("s1", "api/schema.yaml"), ("s10", "services/search/index.py")]:
        Claude(repo, session_id=session).read(path)
    logged = pathrule(repo.root, "log", "--session", "s1").out
    for shown in (words(client.get("session?id=s1")), logged):
        assert "schema-first" in shown and "index-lag" not in shown
    assert len(pathrule(repo.root, "log", "--session", "s", "--json").json["events"]) == 2


def test_a_finding_whose_evidence_changed_is_not_applied(repo, client):
    draft = repo.record("memory", "idea", "What was read.", status="draft")
    address = html.unescape(re.search(r'/(settle[^"]*action=apply[^"]*)', client.get("review").text)[1])
    repo.record("memory", "idea", "What came after that.", status="draft")
    assert "evidence may have changed" in words(client.post(address))
    assert '"draft"' in draft.read_text("utf-8")


def test_restoring_does_not_replace_a_record_that_took_the_id(repo, client):
    pathrule(repo.root, "remove", "index-lag")
    address = html.unescape(re.search(r'/(restore[^"]*)', client.get("removed").text)[1])
    file = repo.record("memory", "index-lag", "Written meanwhile.")
    assert client.post(address).status_code == 400
    assert "Written meanwhile." in file.read_text("utf-8") and "index-lag" in words(client.get("removed"))


def test_restoring_brings_back_the_removal_that_the_page_showed(repo, client):
    shown = repo.record("memory", "twice", "The one that was shown.").read_text("utf-8")
    pathrule(repo.root, "remove", "twice")
    address = html.unescape(re.search(r'/(restore[^"]*)', client.get("removed").text)[1])
    file = repo.record("memory", "twice", "Written and removed meanwhile.")
    pathrule(repo.root, "remove", "twice")
    client.post(address)
    assert file.read_text("utf-8") == shown


def test_a_cache_that_is_damaged_within_is_built_anew(repo, client):
    damage_cache(repo)
    assert "Push a new commit instead." in words(client.get(""))


def test_a_tried_command_stays_out_of_the_address_and_is_judged_anew(repo, client):
    tried = client.post("try", data={"command": "deploy --token ZQSECRET"})
    assert "ZQSECRET" in tried.text and "ZQSECRET" not in str(tried.url)
    repo.record("rule", "manual", enforcement="strict", checks=[{"forbid_command": "deploy"}])
    assert "Denied" in words(client.get(tried.url))
    assert "no longer kept" in words(client.get("try?tried=old"))


def test_every_link_to_the_built_in_rule_explains_it(client, claude):
    command = "pathrule remove no-force-push"
    claude.plan(command)
    timeline = client.get("session", params={"id": claude.fields["session_id"]})
    for page, link in [
        (client.post("try", data={"command": command}), 'class="title"'),
        (timeline, 'class="path"'),
    ]:
        assert "self-protection is built in" in words(follow(client, page, link))


def test_words_and_a_pattern_narrow_the_records_together(repo, client):
    for name, path, body in [("a", "*.tsx", "Zebra."), ("b", "*.py", "Zebra."), ("c", "*.tsx", "Okapi.")]:
        repo.record("memory", f"note-{name}", body, paths=[path])
    for pattern, expected in [("*.tsx", ["a"]), ("*.{py,tsx}", ["a", "b"]), ("*.go", [])]:
        page = client.get("records", params={"q": "zebra", "path": pattern})
        assert (page.status_code, sorted(re.findall(r"id=note-(\w)", page.text))) == (200, expected)
