"""The page works its figures out under the filters; they must be those that Python gives."""

from dataclasses import replace

import pytest
from browser import HOSTILE, saved
from markdown_it import MarkdownIt
from playwright.sync_api import expect
from workspaces import DARK, FOUND, PDF, PDF_AGAIN, PRAISE, add_run, customers, review, reviews

from suggestmine import compare
from suggestmine.explain.keywords import distinctive_words
from suggestmine.report.contents import read_contents
from suggestmine.report.cost import find_costs
from suggestmine.report.digest import digest
from suggestmine.workspace.corrections import set_status
from suggestmine.workspace.store import open_workspace

TITLES = ".row h3 > :first-child"
PEOPLE = ".row .share span"
SAVED_DIGITS = 1e-6


def contents_of(folder):
    with open_workspace(folder) as db:
        return read_contents(db)


@pytest.mark.parametrize("use", ["", "a"])
def test_the_page_agrees_with_python_on_the_records_that_it_is_narrowed_to(show, tmp_path, use):
    own = add_run(tmp_path / "own", [r for r in customers() if use in r.segments["uses"]])
    contents = contents_of(own)
    page = show(customers(), f"#findings?is.uses={use}" if use else "")

    costs, needs = find_costs(contents.origins, contents.needs), saved(page)
    assert [(row["group_id"], int(row["people"])) for row in needs] == [
        (group.group_id, group.people) for group in contents.needs
    ]
    for row in needs:
        cost = costs[row["group_id"]]
        assert [float(row[name]) for name in ("rating_gap", "rating_margin", "cost")] == (
            pytest.approx([cost.gap, cost.margin, cost.drag], abs=SAVED_DIGITS)
        )
        assert int(row["wrote"]) == contents.summary["people"]
    trends = contents.trends
    moved = dict.fromkeys(trends.rising, "rising") | dict.fromkeys(trends.falling, "falling")
    assert {row["group_id"]: row["trend"] for row in needs if row["trend"]} == moved
    assert moved == {"pdf": "rising", "dark": "falling"}

    page.get_by_role("link", name="Compare").click()
    page.get_by_label("Compare by").select_option("brand")
    shown = {(row["id"], row["value"].lower()): row for row in saved(page)}
    lines = [line for line in compare(own, by="brand") if line["id"] != "keys"]
    assert len(shown) == len(lines)
    for line in lines:
        row = shown[line["id"], line["value"].lower()]
        assert (row["difference"] or None, row["title"]) == (line["difference"], line["title"])
        for name in ("people", "wrote", "share", "others_share"):
            assert float(row[name]) == pytest.approx(line[name], abs=SAVED_DIGITS)
    assert {line["difference"] for line in lines} == {"higher", "lower", None}


def test_one_brand_against_its_rivals_takes_two_clicks(show):
    page = show(customers())
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("button", name="Acme").first.click()
    needs = page.get_by_role("group", name="Needs by Brand")
    expect(needs.locator("thead")).to_contain_text("The others")
    expect(needs.locator("tbody tr:has(.higher) th")).to_have_text(["Crashes"])
    share = needs.locator(".higher a").inner_text().rstrip("▲")
    needs.locator(".higher a").click()
    expect(page.locator("article > .facts")).to_contain_text(f"{share} of the")
    page.reload()
    page.get_by_label("Close").click()
    expect(page.locator("[aria-current=page]")).to_have_text("Compare")


def test_needs_rank_by_people_cost_or_growth(show):
    page = show(customers())
    expect(page.locator(".highlight b")).to_have_text(["Crashes", "Export to PDF", "Crashes"])
    expect(page.locator("main")).to_contain_text("no proof of cause")
    page.get_by_role("radio", name="Cost").check()
    expect(page.locator(TITLES).first).to_have_text("Crashes")
    page.get_by_role("radio", name="Growth").check()
    expect(page.locator(TITLES)).to_have_text(["Export to PDF", "Crashes", "Dark theme"])
    page.get_by_role("navigation").get_by_text("Change").click()
    lists = [(row["list"], row["group_id"]) for row in saved(page)]
    assert lists == [("Rising", "pdf"), ("Falling", "dark"), ("Largest other moves", "crash")]


def test_a_sent_address_shows_the_filtered_title_figures_and_quotes(show):
    team, free = {"segments": {"plan": "Team"}}, {"segments": {"plan": "Free"}}
    records = [review(n, PDF, rating=2, **free) for n in range(5)]
    records += [review(10 + n, PDF_AGAIN, rating=5, **team) for n in range(3)]
    records += [review(20, f"{PDF_AGAIN} " * 3, rating=1, **team), review(21, PRAISE, **team)]
    page = show(records)
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Plan").select_option("Team")
    page.locator(".row", has_text="4 people").click()
    page.wait_for_url("**#group/pdf?is.plan=Team")
    page.reload()
    expect(page.locator("#panel-title")).to_have_text(PDF_AGAIN)
    expect(page.locator("article > .facts")).to_contain_text("4 people80% of the 5 who wrote")
    expect(page.locator(".summary")).to_contain_text("Mean 4.0 in 4 reviews")
    expect(page.locator(".filter-note")).to_contain_text("6 of 11 quotes under the filters: Plan")
    assert [row["text"] for row in saved(page, "dialog")] == [PDF_AGAIN] * 6
    page.get_by_role("button", name="Show all").click()
    expect(page.locator("#panel-title")).to_have_text("Export to PDF")
    expect(page.locator(".quote-card")).to_have_count(11)


def test_words_follow_the_filters_and_keep_them(show):
    page = show(customers(60), "#words?is.brand=Acme&show=wish")
    acme = [r.passages[0].text for r in customers(60) if r.segments["brand"] == "Acme"]
    own = [text for review_text in acme for text in (PDF, DARK) if text in review_text]
    rest = [text for r in customers(60) for text in FOUND if text in r.passages[0].text]
    for text in own:
        rest.remove(text)
    wanted = [keyword.word for keyword in distinctive_words({"a": own, "b": rest}, 12)["a"]]
    assert wanted
    expect(page.locator(".keywords a")).to_have_text(wanted)
    page.locator(".keywords a").first.click()
    expect(page.locator(".chip").first).to_have_text("Brand: Acme")


def test_a_later_run_marks_what_is_new_and_keeps_one_set_of_totals(show, tmp_path):
    add_run(tmp_path, [review(1, PDF, "ann"), review(2, PRAISE, "bob")])
    later = [review(3, PDF, "cy", 1), review(4, DARK, "dee", 1)]
    page = show([replace(record, source="later.csv") for record in later])
    expect(page.locator(".heading")).to_contain_text("4 responses4 skipped")
    expect(page.locator(".highlight")).to_contain_text("Too early to tell")
    page.get_by_role("button", name="Show what is new").click()
    expect(page.locator(PEOPLE)).to_have_text(["1 person", "1 person"])
    assert sorted(page.locator(".badge.new").all_inner_texts()) == ["+1 new", "New"]
    page.get_by_role("link", name="Dark theme").click()
    expect(page.locator(".quote-card .new")).to_have_count(1)
    page.keyboard.press("Escape")
    page.wait_for_url("**#findings?added=new")
    page.get_by_role("link", name="About").click()
    expect(page.locator("main")).to_contain_text("Skipped: no text4")


def test_a_shipped_need_shows_its_share_before_and_after(show, tmp_path):
    records = [review(n, PDF if n < 5 or n == 15 else PRAISE, day=n) for n in range(20)]
    with open_workspace(add_run(tmp_path, records)) as db:
        set_status(db, "pdf", "shipped")
        db.execute("UPDATE corrections SET time = '2024-01-11T09:00:00Z'")
    assert "1 of 10 people since 2024-01-11, against 5 of 10" in digest(contents_of(tmp_path))
    page = show(place="#change")
    page.get_by_text("10% since 11 Jan 2024 (1 of 10 people), against 50% before").click()
    page.get_by_label("Shipped on").fill("2025-01-01")
    expect(page.locator(".summary")).to_contain_text("30% before 1 Jan 2025. It is too early")


def test_a_ticket_and_a_saved_view_keep_users_text_inert(show):
    formula = "=SUM(A1) please, @team."
    found = dict.fromkeys([HOSTILE, formula], ("request", "g"))
    records = [review(1, HOSTILE, link="https://shop.example/1"), review(2, formula)]
    page = show(records, "#group/g", found=found, titles={"g": "A *title*"})
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy as ticket").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    html = MarkdownIt().render(page.evaluate("navigator.clipboard.readText()"))
    assert "<h2>A *title*</h2>\n<p><strong>2 people</strong>, 100% of the 2 who wrote" in html
    assert html.count("<blockquote>") == 2
    assert '<a href="https://shop.example/1">' in html
    assert "<img" not in html
    assert "@team" not in html
    assert {row["text"] for row in saved(page, "dialog")} == {HOSTILE, f"'{formula}"}


def test_print_has_every_quote_and_says_what_a_list_leaves_out(show):
    found = {f"Add feature {n}.": ("request", f"g{n}") for n in range(12)} | FOUND
    records = [review(n, text, rating=1) for n, text in enumerate([PDF] * 40 + list(found)[:12])]
    page = show(records, "#findings?maxRating=2", found=found)
    page.locator(".row").first.click()
    expect(page.locator(".quote-card")).to_have_count(30)
    page.pdf()
    page.emulate_media(media="print")
    expect(page.locator(".quote-card")).to_have_count(40)
    expect(page.locator("dialog").get_by_text("Rating ≤ 2")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("10 of 13 are printed")).to_be_visible()


def test_one_bare_record_gives_a_sensible_page(show):
    page = show([review(1, PDF, day=None)])
    expect(page.locator(".row .stat")).to_have_text(["100%1 person"])
    expect(page.get_by_role("navigation")).to_have_text("Findings1ChangeWordsAbout")
    page.get_by_role("link", name="Change").click()
    expect(page.locator("main")).to_contain_text("have no dates")


def test_a_column_of_thousands_of_values_is_typed_into_and_cut_to_its_largest(show):
    shops = [review(f"s{n}", PRAISE, segments={"shop": f"Shop {n}"}) for n in range(5000)]
    page = show(
        [*shops, review("x", PDF, segments={"shop": "Shop 7"}), *reviews()], "#compare?by=shop"
    )
    expect(page.locator(".intro")).to_contain_text("The 10 largest of 5,000 values")
    page.get_by_role("button", name="Filters").click()
    page.get_by_placeholder("Any of 5,000").fill("Shop 7")
    page.keyboard.press("Enter")
    expect(page.locator(".single .tinted").first).to_have_text("50%")
