import json

import pytest
from browser import HOSTILE, chromium, watched_page
from playwright.sync_api import expect
from workspaces import FOUND, PDF, SOLUTION, add_run, forum, review, reviews, thread

from suggestmine.report import page as page_module
from suggestmine.report import page_data, render
from suggestmine.workspace.store import open_workspace

TITLES = ".row h3 > :first-child"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    address = (tmp_path / "report.html").as_uri()
    with watched_page(browser, address) as page:

        def show(records=None, place="", **options):
            render(add_run(tmp_path, records, **options) if records else tmp_path)
            page.goto(address + place)
            page.wait_for_selector("nav")
            return page

        yield show


def test_the_first_screen_ranks_needs_and_opens_quotes_by_keyboard(show):
    page = show(reviews())
    expect(page.locator(".card h2")).to_have_text(["Top needs", "Themes", "Top tips"])
    expect(page.locator(TITLES)).to_have_text(
        ["Export to PDF", "Dark theme", "Crashes", "Shortcuts"]
    )
    expect(page.locator("ol .people b")).to_have_text(["3", "1", "1", "1"])
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("dialog mark")).to_have_count(3)
    first_review = page.locator("blockquote", has_text="Thanks")
    expect(first_review).to_have_text(f"I like it. {PDF} Thanks a lot.")
    expect(first_review.locator("mark")).to_have_text(PDF)
    expect(page.get_by_role("link", name="Source")).to_have_attribute(
        "href", "https://shop.example/2"
    )
    page.keyboard.press("Escape")
    expect(page.locator(".row").first).to_be_focused()
    page.get_by_role("link", name="2 skipped").click()
    expect(page.locator("main")).to_contain_text("Skipped: no text2")


def test_search_and_filters_recount_the_people(show):
    page = show(reviews())
    page.keyboard.press("/")
    page.keyboard.type("NEED pdf")
    expect(page.locator("ol .people b")).to_have_text(["1"])
    page.get_by_role("button", name="Remove filter").click()
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Rating at most").select_option("2")
    expect(page.locator("ol .people b")).to_have_text(["2", "1"])
    page.get_by_label("Plan").select_option("Team")
    expect(page.locator("ol .people b")).to_have_text(["1", "1"])
    page.get_by_label("Problems").check()
    expect(page.locator(TITLES)).to_have_text(["Crashes"])
    page.get_by_role("button", name="Clear all").click()
    page.get_by_label("From").fill("2024-03-25")
    expect(page.locator(TITLES)).to_have_text(["Dark theme", "Shortcuts"])
    page.get_by_label("Domain").select_option("hardware")
    expect(page.locator(".empty")).to_contain_text("Nothing matches")


def test_markup_stays_text_everywhere(show):
    details = {"link": "javascript:alert(1)", "segments": {HOSTILE: HOSTILE, "__proto__": "x"}}
    records = [
        review(1, HOSTILE, HOSTILE, **details),
        *thread(HOSTILE, HOSTILE, (HOSTILE, HOSTILE)),
    ]
    page = show(records, found={HOSTILE: ("request", "bad")}, titles={"bad": HOSTILE})
    for view in ("Threads", "Findings"):
        page.get_by_role("link", name=view).first.click()
        expect(page.locator("main")).to_contain_text(
            "Need attention" if view == "Threads" else "Top"
        )
        page.locator(".row").click()
        expect(page.locator("#panel-title")).to_have_text(HOSTILE)
        expect(page.locator("dialog mark").first).to_have_text(HOSTILE)
        assert not page.locator("#made, img, a[href^=javascript]").count()
        page.keyboard.press("Escape")


def test_highlights_and_heat_count_characters_as_python_does(show, tmp_path):
    ask = "Add 𝐀𝐁 emoji search."
    add_run(tmp_path, [review(1, f"Love it 🎉🎉🎉. {ask} Bye.")], {ask: ("request", "e")})
    with open_workspace(tmp_path) as db:
        words = json.dumps([[0, 3, 0.01], [7, 12, 0.9]])
        db.execute("INSERT INTO attention SELECT suggestion_id, ? FROM findings", (words,))
    page = show(place="#group/e")
    expect(page.locator("dialog blockquote")).to_have_text(f"Love it 🎉🎉🎉. {ask} Bye.")
    expect(page.locator("dialog mark")).to_have_text(ask)
    expect(page.locator("dialog .heat")).to_have_text(["emoji"])
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Words").click()
    page.locator(".cloud").get_by_text("emoji").click()
    expect(page.locator(".active-filters")).to_contain_text("1 finding in 1 group")


def test_large_data_is_compressed_and_cut_around_its_quotes(show, monkeypatch, tmp_path):
    monkeypatch.setattr(page_module, "_PLAIN_BYTES", 0)
    monkeypatch.setattr(page_data, "TEXT_BUDGET_CHARS", 1000)
    filler = "Some more words here. " * 100
    page = show([review(1, f"Far start. {filler}{PDF} {filler}Far end.")], "#group/pdf")
    assert (tmp_path / "report.html").read_text().count('type="application/gzip"') == 2
    page.get_by_role("button", name="Whole text").click()
    expect(page.locator("dialog mark")).to_have_text(PDF)
    shown = page.locator("dialog blockquote").inner_text()
    assert (shown[0], shown[-1], len(shown)) == ("…", "…", len(PDF) + 802)


def test_a_forum_opens_on_the_threads_that_wait(show):
    page = show(forum())
    expect(page.locator(TITLES)).to_have_text(["Broken", "Lonely", "Solved"])
    expect(page.locator(".wait b")).to_have_text(["10 days", "22 days"])
    page.get_by_label("Order").select_option("waiting")
    expect(page.locator(TITLES)).to_have_text(["Lonely", "Broken", "Solved"])
    page.get_by_label("Search the threads").fill("worked")
    expect(page.locator(TITLES)).to_have_text(["Solved"])
    page.locator(".row").click()
    badges = ["Question", "Solution", "★ Best solution", "Feedback: it worked"]
    expect(page.locator(".post .badge")).to_have_text(badges)
    expect(page.locator("mark.act-solution")).to_have_text(SOLUTION)


def test_a_pack_without_kinds_has_one_list(show):
    found = {text: (None, group) for text, (_, group) in FOUND.items()}
    page = show(reviews(), found=found, rules={"kinds": []})
    expect(page.locator(".card h2")).to_have_text(["Top needs", "Themes"])
    page.get_by_role("button", name="Features").click()
    expect(page.locator(TITLES)).to_have_text(["Export to PDF", "Dark theme"])


def test_nothing_found_says_what_to_try(show):
    expect(show(reviews(), found={}).locator(".empty")).to_contain_text("lower --threshold")


def test_phone_dark_and_print(show):
    page = show([*reviews(), *forum(), review(30, PDF, "x" * 300)], titles={"pdf": "y" * 300})
    page.set_viewport_size({"width": 340, "height": 700})
    for view in ("Threads", "Findings", "About"):
        page.get_by_role("navigation").get_by_text(view).click()
        expect(page.locator("[aria-current=page]")).to_contain_text(view)
        assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 19, 22)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.get_by_role("navigation")).to_be_hidden()


def test_without_scripts_the_leading_groups_still_show(browser, tmp_path):
    render(add_run(tmp_path, reviews(), titles={"pdf": HOSTILE}))
    page = browser.new_page(java_script_enabled=False)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("li b").first.inner_text() == HOSTILE
