import json

from browser import HOSTILE
from playwright.sync_api import expect
from workspaces import FOUND, PDF, SOLUTION, add_run, forum, review, reviews, thread

from suggestmine.report import page as page_module
from suggestmine.report import page_data, render
from suggestmine.report.bundle import bundle
from suggestmine.workspace.store import open_workspace

TITLES = ".row h3 > :first-child"
PEOPLE = ".row .share span"


def test_the_first_screen_ranks_needs_and_opens_quotes_by_keyboard(show):
    page = show(reviews())
    expect(page.locator(".theme-row")).to_have_text(["Features467%", "Stability117%"])
    expect(page.locator(TITLES)).to_have_text(["Export to PDF", "Dark theme", "Crashes"])
    expect(page.locator(".row .share b")).to_have_text(["50%", "17%", "17%"])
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
    expect(page.locator(PEOPLE)).to_have_text(["1 person"])
    page.get_by_role("button", name="Remove filter").click()
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Rating at most").select_option("2")
    expect(page.locator(".row .share")).to_have_text(["100%2 people", "50%1 person"])
    page.get_by_label("Plan").select_option("Team")
    expect(page.locator(PEOPLE)).to_have_text(["1 person", "1 person"])
    page.get_by_label("Faults").check()
    expect(page.locator(TITLES)).to_have_text(["Crashes"])
    page.get_by_role("button", name="Clear all").click()
    page.get_by_label("From").fill("2024-03-25")
    expect(page.locator(TITLES)).to_have_text(["Dark theme"])
    page.get_by_role("radio", name="Tips").check()
    expect(page.locator(TITLES)).to_have_text(["Shortcuts"])
    page.get_by_label("Domain").select_option("hardware")
    expect(page.locator(".empty")).to_contain_text("Nothing matches")


def test_search_takes_whole_words_in_any_form_and_marks_them(show):
    texts = [
        "Add an IDE.",
        "Hide the slide id instead.",
        "No showers.",
        "Use C++.",
        "请增加导出功能。",
    ]
    found = {text: ("request", f"g{n}") for n, text in enumerate(texts)}
    found["Add a café."] = ("request", "g0")
    records = [review(n, text) for n, text in enumerate(found)]
    page = show(records, found=found, titles={"g0": "A proper IDE"})
    wanted = {"ide": "IDE", "Shower": "showers", "c++": "C++", "导出": "导出", "cafes": "café"}
    for query, word in wanted.items():
        page.get_by_role("searchbox").fill(query)
        expect(page.locator(".hit")).to_have_text([word])
        expect(page.locator(PEOPLE)).to_have_text(["1 person"])  # a title's words count nobody
    page.keyboard.press("ArrowDown")
    expect(page.locator(".row")).to_be_focused()


def test_findings_of_the_same_meaning_join_those_with_the_words(show, monkeypatch):
    served = "slots.search = async () => data.groups[1].members.map(({ id }) => id);"
    monkeypatch.setattr(page_module, "bundle", lambda entry: bundle(entry) + served)
    page = show(reviews())
    page.get_by_role("searchbox").fill("crash")
    expect(page.get_by_role("status")).to_contain_text("4 found by meaning")
    expect(page.locator(TITLES)).to_have_text(["Dark theme", "Crashes"])
    page.get_by_role("button", name="Words only").click()
    expect(page.locator(TITLES)).to_have_text(["Crashes"])


def test_a_panel_leaves_no_history_and_survives_a_drag_past_its_edge(show):
    page = show(reviews(), "#about")
    page.get_by_role("link", name="Findings").click()
    page.locator(".row").first.click()
    page.locator("blockquote").first.hover()
    page.mouse.down()
    page.mouse.move(20, 300)
    page.mouse.up()
    expect(page.locator("dialog")).to_be_visible()
    page.mouse.click(20, 300)
    page.wait_for_url("**#findings")
    page.go_back()
    expect(page.locator("[aria-current=page]")).to_have_text("About")


def test_an_unknown_group_is_said_and_the_look_outlasts_a_reload(show):
    page = show(reviews(), "#group/gone")
    expect(page.get_by_role("alert")).to_contain_text("no such group")
    page.get_by_label("light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 19, 22)")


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
    ask = "Add 𝐀𝐁 emoji for search."
    add_run(tmp_path, [review(1, f"Love it 🎉🎉🎉. {ask} Bye.")], {ask: ("request", "e")})
    with open_workspace(tmp_path) as db:
        words = json.dumps([[0, 3, 0.01], [7, 12, 0.9], [13, 16, 0.95]])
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
    expect(page.locator(".card h2")).to_have_text(["Themes", "Top needs"])
    page.get_by_role("button", name="Features").click()
    expect(page.locator(TITLES)).to_have_text(["Export to PDF", "Dark theme"])


def test_nothing_found_says_what_to_try(show):
    expect(show(reviews(), found={}).locator(".empty")).to_contain_text("lower --threshold")


def test_phone_dark_and_print(show):
    page = show([*reviews(), *forum(), review(30, PDF, "x" * 300)], titles={"pdf": "y" * 300})
    page.set_viewport_size({"width": 340, "height": 700})
    for view in ("Threads", "Findings", "Compare", "Change", "About"):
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
