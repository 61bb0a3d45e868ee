import pytest
from browser import HOSTILE, chromium, watched_page
from playwright.sync_api import expect
from support_list import LOG, add_list
from workspaces import QUESTION, SOLUTION, add_run, review

from suggestmine.records import Block, Placement
from suggestmine.report import render

TITLES = ".row h3 > :first-child"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_the_static_page_ranks_by_words_and_shows_the_whole_post(browser, tmp_path):
    address = (add_list(tmp_path) / "report.html").as_uri()
    with watched_page(browser, address) as page:
        page.goto(address)
        expect(page.locator(".card", has_text="Worth a FAQ entry")).to_contain_text("2 people")
        page.get_by_label("Search the threads").fill("Why would printers jam so often?")
        expect(page.locator(TITLES)).to_have_text(["Printer jams"])
        page.get_by_label("Search the threads").fill("lost")
        expect(page.locator(TITLES)).to_have_text(["Lost my password"])
        page.locator(".row").click()
        page.locator(".related", has_text="May be answered in").get_by_role("link").click()
        expect(page.locator(".post pre")).to_have_text([LOG, "$ keyctl --reset"])
        expect(page.locator("mark.act-solution")).to_have_text(SOLUTION)
        expect(page.locator("blockquote a")).to_have_attribute("href", "https://docs.example/keys")
        expect(page.get_by_text("Marzipan")).to_be_hidden()
        page.get_by_role("button", name="Reply to Bo Ray").click()
        expect(page.locator(".post").nth(1)).to_be_focused()


def test_the_address_holds_the_search_and_the_tile_and_the_view_is_saved(browser, tmp_path):
    address = (add_list(tmp_path) / "report.html").as_uri()
    with watched_page(browser, address) as page:
        page.goto(address)
        page.get_by_label("Search the threads").fill("lost the password KX4711")
        expect(page.locator(TITLES)).to_have_count(2)
        page.locator(".tile.solved").click()
        page.reload()
        expect(page.locator(TITLES)).to_have_text(["Forgotten password"])
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save as CSV").click()
        _, row = saved.value.path().read_text("utf-8").splitlines()
        assert row.startswith('"m1","Forgotten password","solved"')
        page.emulate_media(media="print")
        expect(page.get_by_text("Filters: “lost the password KX4711”; Solved")).to_be_visible()
        page.emulate_media(media="screen")
        page.locator(".row").click()
        expect(page.locator(".post").first.locator(".hit")).to_have_text(["password", "KX4711"])
        page.keyboard.press("Escape")
        expect(page.locator(".row")).to_be_focused()


def test_comments_stand_under_their_answers_and_code_stays_text(browser, tmp_path):
    def post(number, text, parent=None, blocks=(), **more):
        place = Placement("t", "Keys", parent is None, reply_to=parent, **more)
        return review(number, text, f"u{number}", number, placement=place, blocks=blocks)

    links = (("settings", "https://a.example/"), ("Reset", "javascript:alert(1)"))
    blocks = (Block("prose", SOLUTION, links), Block("code", HOSTILE), Block("quote", HOSTILE))
    posts = [
        post(1, QUESTION, is_comment=False),
        post(2, SOLUTION, "1", blocks, is_comment=False, votes=-3),
        post(3, "Which key?", "1", is_comment=True),
    ]
    render(add_run(tmp_path, posts))
    address = (tmp_path / "report.html").as_uri()
    with watched_page(browser, address) as page:
        page.goto(f"{address}#thread/t")
        expect(page.locator(".post .facts")).to_contain_text(["Asker", "Comment", "Answer−3 votes"])
        expect(page.locator(".post pre")).to_have_text(HOSTILE)
        expect(page.locator("blockquote a")).to_have_text(["settings"])


def test_the_served_page_ranks_by_meaning_and_counts_no_handled_thread(browser, served, tmp_path):
    address = served(add_list(tmp_path))
    with watched_page(browser, address) as page:
        page.goto(f"{address}#thread/m5")
        expect(page.locator(".tile.unanswered b")).to_have_text("3")
        page.locator('[data-key="handled"]').click()
        expect(page.locator(".tile.unanswered b")).to_have_text("2")
        page.keyboard.press("Escape")
        page.get_by_label("Search the threads").fill("billing receipts")
        expect(page.locator(TITLES)).to_have_text(["Invoices"])
