"""The served page under double clicks, second tabs, refusals and restarts."""

from contextlib import ExitStack

import pytest
from browser import watched_page
from playwright.sync_api import expect
from workspaces import DARK, PDF, PDF_AGAIN, add_run, review

from suggestmine.workspace.store import open_workspace, transaction

CARDS, TITLE, TOAST = ".quote-card", "#panel-title", ".toast"
# Both what the page was patched to and what a new one loads, in an order that ties don't decide.
SHOWN = """() => [...document.querySelectorAll("nav a, a.row, .theme-row, .quote-card")]
    .map((node) => node.innerText.replace(/^\\d+\\s/, "")).sort()"""


def click(page, name, **options):
    page.get_by_role("button", name=name, exact=True).first.click(**options)


def stored(folder):
    with open_workspace(folder) as db:
        return [row[0] for row in db.execute("SELECT value FROM corrections GROUP BY change")]


@pytest.fixture
def crowd(folder):
    """Forty more quotes in the group "pdf", half of them about invoices."""
    texts = [f"Export {'invoice' if n % 2 else 'page'} {n} to PDF." for n in range(40)]
    found = dict.fromkeys(texts, ("request", "pdf"))
    add_run(folder, [review(100 + n, text, f"p{n}") for n, text in enumerate(texts)], found)


def test_a_double_click_is_one_change(visit, folder):
    page = visit("#group/dark")
    click(page, "Reject", click_count=2, delay=150)
    expect(page.locator(CARDS)).to_have_count(3)
    page.keyboard.press("u")
    expect(page.locator(CARDS)).to_have_count(4)
    page.evaluate("location.hash = '#thread/t2'")
    click(page, "Mark handled (H)", click_count=2, delay=150)
    expect(page.get_by_role("button", name="Reopen")).to_be_visible()
    page.keyboard.press("u")
    expect(page.locator(TOAST)).to_contain_text("Undone: Marked “Lonely” handled")
    assert stored(folder) == []


def test_scroll_focus_ticks_and_the_open_list_stay_and_little_is_fetched(visit, crowd):
    page = visit("#group/pdf?q=invoice&exact=1")
    click(page, "Show all")
    page.get_by_role("button", name="Show more").last.click()
    cards = page.locator(CARDS)
    expect(cards).to_have_count(44)
    ticked = cards.nth(35).locator("blockquote").inner_text()
    cards.nth(35).get_by_role("checkbox").check()
    cards.nth(36).get_by_role("button", name="Reject").focus()
    top = page.locator("dialog").evaluate("node => node.scrollTop")
    with page.expect_response(lambda answer: "page-data" in answer.url) as fetched:
        page.keyboard.press("Enter")
    assert fetched.value.json()["part"]["groupIds"] == ["pdf"]
    expect(cards).to_have_count(43)
    assert page.locator("dialog").evaluate("node => node.scrollTop") == top > 1000
    expect(cards.nth(36).get_by_role("button", name="Reject")).to_be_focused()
    expect(page.locator(f"{CARDS}:has(:checked:is(input)) blockquote")).to_have_text(ticked)


def test_rejecting_under_a_search_spares_what_is_hidden(visit, crowd):
    page = visit("#group/pdf?q=invoice&exact=1")
    click(page, "Reject these 20")
    expect(page.locator(TOAST)).to_contain_text("Rejected 20 sentences of “Export to PDF”")
    expect(page.locator(CARDS)).to_have_count(24)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="History").click()
    page.reload()
    expect(page.get_by_role("button", name="Restore")).to_have_count(20)
    click(page, "Restore")
    expect(page.get_by_role("button", name="Restore")).to_have_count(19)
    expect(page.get_by_role("button", name="Undo", exact=True)).to_have_count(2)


def test_a_second_tab_is_told_and_keeps_what_was_typed(visit, browser, folder):
    first = visit("#group/pdf")
    with ExitStack() as stack:
        second = stack.enter_context(watched_page(browser, "http://127.0.0.1:"))
        second.goto(first.url)
        for page, title in ((first, "Printing"), (second, "Documents")):
            click(page, "Rename")
            page.get_by_label("Title").fill(title)
        first.keyboard.press("Enter")
        expect(first.locator(TITLE)).to_have_text("Printing")
        second.keyboard.press("Enter")
        expect(second.locator(TOAST)).to_contain_text("changed elsewhere: Renamed")
        expect(second.locator(TITLE)).to_have_text("Printing")
        second.keyboard.press("Enter")
        expect(second.locator(TITLE)).to_have_text("Documents")

        for page in (first, second):
            page.evaluate("location.hash = '#review'")
            expect(page.locator(".judging mark")).to_be_visible()
        with first.expect_response(lambda answer: answer.status == 201):
            first.keyboard.press("t")
        second.keyboard.press("n")
        expect(second.locator(TOAST)).to_contain_text("changed elsewhere: Labelled as a tip")
    assert stored(folder) == ["Printing", "Documents", "tip"]


def test_a_title_typed_during_a_run_stays_in_the_form(visit, folder):
    page = visit("#group/pdf")
    click(page, "Rename")
    page.get_by_label("Title").fill("Printing")
    with open_workspace(folder) as db, transaction(db):
        page.keyboard.press("Enter")
        expect(page.locator(TOAST)).to_contain_text("a run is writing")
    page.keyboard.press("Enter")
    expect(page.locator(TITLE)).to_have_text("Printing")


def test_arrow_keys_save_once_and_shortcuts_work_on_a_list(visit, folder):
    page = visit("#group/pdf")
    page.get_by_label("Status").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(TOAST)).to_contain_text("shipped")
    assert stored(folder) == ["shipped"]
    expect(page.get_by_label("Status")).to_be_focused()
    page.keyboard.press("u")
    expect(page.get_by_label("Status")).to_have_value("")


def test_she_is_asked_whose_status_a_merge_keeps(visit):
    page = visit("#group/dark")
    for group, status in (("dark", "planned"), ("pdf", "declined")):
        page.evaluate(f"location.hash = '#group/{group}'")
        expect(page.locator(TITLE)).to_contain_text(group, ignore_case=True)
        page.get_by_label("Status").select_option(status)
        expect(page.locator(TOAST)).to_contain_text(status)
    click(page, "Merge into…")
    page.get_by_role("button", name="Dark theme").click()
    click(page, "Keep “Export to PDF”, declined")
    expect(page.locator(TITLE)).to_have_text("Dark theme")
    expect(page.get_by_label("Status")).to_have_value("declined")


def test_a_patched_page_shows_what_a_fresh_one_does(visit):
    page = visit("#group/pdf")
    page.locator(CARDS, has_text=PDF_AGAIN).get_by_role("checkbox").check()
    click(page, "Split off ticked")
    page.locator(TOAST).get_by_role("link", name="Open").click()
    expect(page.locator(TITLE)).to_have_text(PDF_AGAIN)
    page.get_by_label("Theme", exact=True).select_option(label="New theme…")
    page.get_by_label("New theme's title").fill("Paper")
    page.keyboard.press("Enter")
    expect(page.locator(".eyebrow")).to_contain_text("Paper")
    page.evaluate("location.hash = '#group/dark'")
    page.locator(CARDS, has_text=DARK).first.get_by_role("button", name="Move to…").click()
    page.get_by_role("button", name="Crashes").click()
    expect(page.locator(TOAST)).to_contain_text("Moved a quote from “Dark theme” to “Crashes”")
    page.evaluate("location.hash = '#findings?theme=Paper'")
    click(page, "Rename theme")
    page.get_by_label("Theme's title").fill("Print")
    page.keyboard.press("Enter")
    expect(page.locator(".needs h2")).to_contain_text("Print")
    page.get_by_label("Merge theme into").select_option(label="Features")
    expect(page.locator(".needs")).to_contain_text(PDF)
    page.evaluate("location.hash = '#review'")
    expect(page.locator(".judging mark")).to_be_visible()
    with page.expect_response(lambda answer: "api/queue" in answer.url):
        page.keyboard.press("p")
    page.evaluate("location.hash = '#findings'")
    page.get_by_role("link", name="I like it").first.click()
    expect(page.locator(CARDS)).to_have_count(1)
    patched = page.evaluate(SHOWN)
    page.reload()
    expect(page.locator(CARDS)).to_have_count(1)
    assert page.evaluate(SHOWN) == patched


def test_a_failed_refresh_is_not_hidden(visit):
    page = visit("#group/pdf")
    expect(page.locator(TITLE)).to_be_visible()
    page.route("**/page-data*", lambda route: route.abort())
    page.get_by_label("Status").select_option("planned")
    expect(page.locator(TOAST)).to_contain_text("couldn't be updated")


def test_a_new_token_is_asked_for_and_the_change_goes_through(visit, folder):
    token = "a-token-for-these-tests"
    page = visit("#group/pdf", token=token)
    page.get_by_label("This server's token").fill(f"{token} ")
    page.keyboard.press("Enter")
    expect(page.locator(TITLE)).to_be_visible()
    page.evaluate("sessionStorage.setItem('token', 'the-one-before-a-restart')")
    page.get_by_label("Status").select_option("planned")
    page.get_by_label("The server has a new token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator(TOAST)).to_contain_text("planned")
    assert stored(folder) == ["planned"]
