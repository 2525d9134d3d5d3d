"""The page as people meet it, in headless Chromium."""

from contextlib import contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from pathrule.operations.exceptions import waive
from tests.support.cli import pathrule
from tests.support.records import workspace_of
from tests.web import shop
from tests.web.site import hold_replays
from tests.web.test_editing import BY_HAND, FILE

MARKUP = "<img src=x onerror=alert(1)></textarea><script>alert(2)</script>\"'><b>{{7*7}}"

# The faults of a page: text with less contrast than WCAG's level AA, a nameless control, sideways scrolling.
FAULTS = """() => {
  const light = colour => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map(c => c / 255)
      .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour == "rgba(0, 0, 0, 0)" ? behind(element.parentElement) : colour;
  };
  const faults = [];
  for (const element of document.body.querySelectorAll("*")) {
    const hasText = [...element.childNodes].some(node => node.nodeType == 3 && node.data.trim());
    const ratio = light(getComputedStyle(element).color) / light(behind(element));
    if (hasText && Math.max(ratio, 1 / ratio) < 4.5) faults.push("faint: " + element.outerHTML);
  }
  const controls = "a, button, input:not([type=hidden]), select, textarea, meter, progress, svg";
  for (const control of document.querySelectorAll(controls))
    if (!(control.ariaLabel || control.labels?.length || control.textContent.trim()))
      faults.push("nameless: " + control.outerHTML);
  if (document.querySelectorAll("h1").length != 1) faults.push("not one h1");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("too wide");
  return faults;
}"""


@contextmanager
def tab(browser, site, refusals=0, status=400, **options):
    """It must load nothing from elsewhere, and leave nothing in the console but so many refused forms."""
    with browser.new_context(base_url=site.base, **options) as context:
        page, trouble = context.new_page(), []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith(site.origin) or trouble.append(request.url))
        page.goto(site.access.link)
        yield page
        assert [f"status of {status}" in each for each in trouble] == [True] * refusals, trouble


def every_page(page, session, record, command):
    """Visits each in turn."""
    name = quote(record)
    record, session = f"record?id={name}", f"session?id={quote(session)}"
    for url in (
        "",
        "?path=web/src/generated",
        "?path=src",
        "rules",
        "exceptions",
        f"edit?record={name}",
        "records",
        record,
        "activity",
        session,
        "review",
        "removed",
        "try",
    ):
        page.goto(url)
        yield url
    page.get_by_label("Shell command").fill(command)
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("status")).to_contain_text("Denied")
    yield "verdict"


@pytest.mark.parametrize(("scheme", "width", "background"), [("light", 1280, 247), ("dark", 320, 15)])
def test_every_page_is_legible(browser, site, repo, claude, scheme, width, background):
    shop.work(claude)
    shop.neglect(repo)
    repo.record(
        "memory", "long", "word" * 200, title="title" * 30, paths=["web/src/generated", "deep/" * 30 + "x"]
    )
    pathrule(repo.root, "remove", "cart-totals")
    with tab(browser, site, color_scheme=scheme, viewport={"width": width, "height": 700}) as page:
        assert page.evaluate("getComputedStyle(document.body).backgroundColor").startswith(
            f"rgb({background},"
        )
        for url in every_page(page, claude.fields["session_id"], "generated-code", "git push -f"):
            page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
            assert page.evaluate(FAULTS) == [], url


def test_text_stays_text(browser, site, repo, claude):
    name, fields = (
        "a&b #1",
        {"title": MARKUP, "description": MARKUP, "tags": [MARKUP], "links": {"see": ["x"]}},
    )
    rule = {"paths": [".", "<b>x"], "enforcement": "strict", "checks": [{"forbid_command": "deploy"}]}
    repo.record("rule", name, f"{MARKUP} [a](javascript:alert(3)) \u202e", **fields, **rule)
    repo.record("memory", "gone", title=MARKUP)
    repo.commit(MARKUP)
    pathrule(repo.root, "remove", "gone")
    waive(workspace_of(repo), name, ["elsewhere"], reason=MARKUP)
    claude.fields["session_id"] = MARKUP
    claude.plan("deploy")
    with tab(browser, site) as page:
        for url in every_page(page, MARKUP, name, f"deploy # {MARKUP}"):
            assert page.locator("script, b, main img, a[href^=javascript]").count() == 0, url
            text = page.locator("main").text_content()
            assert (url == "try" or MARKUP in text) and "\u202e" not in text, url
        page.get_by_role("link", name=MARKUP).click()
        expect(page.locator("h1")).to_have_text(MARKUP)


def test_the_token_is_gone_and_the_cookie_stays_with_our_pages(browser, site):
    with tab(browser, site) as page:
        assert page.url == site.base and page.evaluate("document.referrer + document.cookie") == ""
        assert len(page.context.cookies(site.base)) == 1
        assert page.context.cookies(f"{site.origin}/any/other/page") == []


def test_the_keyboard_is_enough(browser, site):
    with tab(browser, site) as page:
        focused = page.locator(":focus")
        page.keyboard.press("Tab")
        expect(focused).to_have_text("Skip to content")
        expect(focused).to_have_css("outline-style", "solid")
        assert focused.bounding_box()["width"] > 50
        page.keyboard.press("Enter")
        page.keyboard.press("Tab")
        page.keyboard.type("db/migrations/002.sql\n")
        expect(page.locator("h1")).to_contain_text("db/migrations/002.sql")
        page.get_by_role("searchbox").press_sequentially("idempotency\n")
        page.get_by_role("link", name="Refunds need an idempotency key").press("Enter")
        expect(page.locator("article")).to_contain_text("refunded twice")


def test_what_was_typed_survives_the_tree_and_the_back_button(browser, site, repo):
    repo.write({f"api/{n}.yaml": "" for n in range(60)})
    with tab(browser, site, java_script_enabled=False) as page:
        tree, prompt = page.get_by_role("navigation", name="Files and scopes"), page.get_by_label("Prompt")
        for name in ("api", "Next", "schema.yaml"):
            prompt.fill(f"typed before {name}")
            with page.expect_navigation():
                tree.get_by_role("button", name=name, exact=True).press("Enter")
            expect(prompt).to_have_value(f"typed before {name}")
        expect(page.get_by_label("File or folder")).to_have_value("api/schema.yaml")

        page.goto("try")
        page.get_by_label("Shell command").fill("git push -f")
        page.get_by_role("button", name="Check").click()
        page.get_by_role("link", name="Shared history").click()
        expect(page.locator("h1")).to_contain_text("Shared history")
        page.go_back()
        expect(page.get_by_role("status")).to_contain_text("Denied")
        expect(page.get_by_label("Shell command")).to_have_value("git push -f")


def test_the_review_queue_is_worked_off_without_javascript(browser, site, repo):
    def status(record):
        return pathrule(repo.root, "show", record, "--json").json["status"]

    def press(button, report):
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("status")).to_contain_text(report)

    shop.neglect(repo)
    coupons = repo.read(".pathrule/memories/coupons.md")
    with tab(browser, site, java_script_enabled=False) as page:
        page.get_by_role("link", name="Review").click()
        press("Accept : Invoices are numbered", "invoice-numbers")
        assert status("invoice-numbers") == "stable"
        page.locator("li", has_text="index-lag-2").get_by_role("button", name="Keep this one").click()
        expect(page.get_by_role("status")).to_contain_text("index-lag-2")
        assert (status("index-lag"), status("index-lag-2")) == ("deprecated", "stable")
        press("Still true : Search runs", "old-cluster")
        assert status("old-cluster") == "stable"

        press("Remove : Coupons", "Removed")
        assert not (repo.root / ".pathrule/memories/coupons.md").exists()
        press("Undo", "Restored")
        press("Remove : Coupons", "Removed")
        page.get_by_role("link", name="Removed records").click()
        press("Restore : Coupons", "Restored")
        assert repo.read(".pathrule/memories/coupons.md") == coupons

        page.get_by_role("link", name="Review").click()
        press("Dismiss : Coupons", "Dismissed")
        page.get_by_role("link", name="Dismissed (1)").click()
        press("Reopen : Coupons", "Reopened")


def test_a_rule_is_written_tried_and_approved_without_javascript(browser, site, repo, monkeypatch):
    def press(button, report):
        page.get_by_role("button", name=button, exact=True).press("Enter")
        expect(page.locator("main")).to_contain_text(report)
        page.wait_for_load_state()
        assert page.evaluate(FAULTS) == [], button

    repo.write({"AGENTS.md": f"Never add ![a](https://b.example/a.png) `{'eval' * 30}` <b>calls</b>.\n"})
    repo.write({"api/a.py": f"eval(x) # {MARKUP}\n"})
    repo.commit()
    window = {"color_scheme": "dark", "viewport": {"width": 320, "height": 700}}
    with tab(browser, site, refusals=1, java_script_enabled=False, **window) as page:
        page.get_by_role("link", name="Rules", exact=True).click()
        page.wait_for_load_state()
        assert page.evaluate(FAULTS) == []
        page.get_by_role("link", name="Add a check").click()
        page.get_by_label("Title").fill("No eval")
        page.get_by_label("Status").select_option("draft")
        page.get_by_label("Kind of check").select_option("forbid_text")
        press("Add check", "No file gains this text.")
        expect(page.get_by_label("forbid_text", exact=True)).to_be_focused()
        page.keyboard.type("eval(")
        press("Save", "not a valid regular expression")
        expect(page.locator("[aria-invalid]")).to_be_focused()
        page.locator("[aria-invalid]").fill(r"eval\(")
        press("Replay on past commits", "api/a.py:1")
        press("Save", "Saved “No eval”")

        may_replay = hold_replays(monkeypatch)
        page.get_by_role("link", name="Replay and decide").click(no_wait_after=True)
        expect(page.get_by_role("progressbar")).to_be_visible()
        may_replay.set()
        expect(page.locator(".hits")).to_contain_text(MARKUP)
        expect(page.get_by_role("progressbar")).to_be_hidden()
        assert page.evaluate(FAULTS) == [] and page.locator("script, b, main img").count() == 0
        page.get_by_role("radio", name="strict").check()
        page.get_by_role("button", name="Approve").dblclick()
        expect(page.get_by_role("status")).to_contain_text("“No eval” is now strict.")


def test_a_browser_sends_an_untouched_form_back_as_it_was(browser, site, repo):
    repo.write({FILE: BY_HAND})
    with tab(browser, site) as page:
        page.goto("edit?record=typed")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("status")).to_have_text("Nothing was changed.")
    assert repo.read(FILE) == BY_HAND


def test_back_and_reload_return_to_a_form_that_a_button_led_to(browser, site):
    with tab(browser, site, viewport={"width": 320, "height": 480}) as page:
        page.goto("edit?type=rule")
        page.get_by_label("Title").fill("No eval")
        page.get_by_label("Kind of check").select_option("forbid_text")
        page.get_by_role("button", name="Add check").click()
        page.get_by_label("forbid_text", exact=True).fill("eval")
        page.keyboard.press("Enter")
        expect(page.get_by_text("It has no examples yet")).to_be_in_viewport()
        page.get_by_role("link", name="Activity").click()
        for step in (page.go_back, page.reload):
            assert step().request.method == "GET"
            expect(page.get_by_label("Title")).to_have_value("No eval")
            expect(page.get_by_label("forbid_text", exact=True)).to_have_value("eval")


def test_a_wide_table_scrolls_within_its_card(browser, site, repo):
    repo.record("memory", "wide", "\n".join(cell * 30 + "|" for cell in ("| word ", "|--", "| 1 ")))
    with tab(browser, site, viewport={"width": 320, "height": 600}) as page:
        page.goto("record?id=wide")
        assert page.evaluate(FAULTS) == []


def test_a_form_that_back_fills_in_again_overwrites_no_later_change(browser, site, repo):
    repo.record("memory", "note", "Old.")
    with tab(browser, site, refusals=1, status=409) as page:
        page.goto("edit?record=note")
        page.get_by_label("Text").fill("Mine.")
        page.goto("activity")
        file = repo.record("memory", "note", "Theirs.", priority="high")
        page.go_back()
        expect(page.get_by_label("Text")).to_have_value("Mine.")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".clash")).to_contain_text("Theirs.")
        expect(page.get_by_label("Priority")).to_have_value("high")
    assert "Theirs." in file.read_text()
