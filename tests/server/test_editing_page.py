from browser import HOSTILE
from playwright.sync_api import expect
from workspaces import CRASH, PDF_AGAIN, PRAISE

from suggestmine.workspace.store import open_workspace, transaction

TITLES = ".row h3 > :first-child"


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def test_a_group_is_renamed_planned_split_and_merged(visit):
    page = visit("#group/pdf")
    click(page, "Rename")
    page.get_by_label("Title").fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator("#panel-title")).to_have_text(HOSTILE)
    page.get_by_label("Status").select_option("planned")
    expect(page.locator(".row", has_text="onerror").locator(".planned")).to_have_text("Planned")
    page.locator(".quote-card", has_text=PDF_AGAIN).get_by_role("checkbox").check()
    click(page, "Split off")
    expect(page.locator(".quote-card")).to_have_count(3)
    click(page, "Merge into")
    page.get_by_label("Find the group").fill("dark")
    click(page, "Dark theme")
    expect(page.locator(".quote-card")).to_have_count(7)
    expect(page.locator("#panel-title")).to_have_text(HOSTILE)
    click(page, "Undo")
    expect(page.locator(".quote-card")).to_have_count(4)
    assert not page.locator("#made, img").count()


def test_rejecting_the_last_quote_closes_its_group_until_undone(visit):
    page = visit("#group/crash")
    click(page, "Reject")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator(".toast")).to_contain_text(f"Rejected “{CRASH}”")
    expect(page.locator(TITLES)).to_have_count(3)
    page.keyboard.press("u")
    expect(page.locator(TITLES)).to_have_count(4)


def test_acts_and_handling_change_what_needs_attention(visit):
    page = visit("#thread/t3")
    page.get_by_label("Act").last.select_option(label="Feedback: it worked")
    expect(page.locator(".eyebrow")).to_have_text("Solved")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Lonely").click()
    expect(page.locator("#panel-title")).to_have_text("Lonely")
    page.keyboard.press("h")
    expect(page.locator(".card h2")).to_have_text(["Not waiting"])
    expect(page.locator(".tile.unanswered b")).to_have_text("0")


def test_a_failed_solution_is_not_best_and_the_asker_may_have_solved_it(visit):
    page = visit("#thread/t3")
    expect(page.locator(".post .badge.still_broken")).to_have_text("Didn't work")
    expect(page.locator(".badge.best")).to_have_count(0)
    page.get_by_label("Act").last.select_option(label="Solved it themselves")
    expect(page.locator(".eyebrow .badge")).to_have_text(["Solved", "By the asker"])
    expect(page.locator(".post").last.locator(".badge.best")).to_be_visible()


def test_the_queue_is_worked_by_keyboard(visit, folder):
    page = visit("#review")
    expect(page.locator(".judging mark")).to_have_text(PRAISE)
    page.keyboard.type("tnju")  # label, label, skip, and take the second back
    expect(page.locator(".toast")).to_contain_text("Undone: Rejected")
    expect(page.locator(".judging mark")).to_have_text(PRAISE)
    with open_workspace(folder) as db:
        assert [row[0] for row in db.execute("SELECT value FROM corrections")] == ["tip"]
    page.get_by_label("Random sample").check()
    expect(page.locator(".judging")).not_to_contain_text("The pack says")
    page.keyboard.type("r" * 12)
    expect(page.locator(".figure b").first).to_have_text("100%")
    page.get_by_role("link", name="Findings").click()
    expect(page.locator("nav")).not_to_contain_text("Findings10")


def test_a_refused_write_is_said_and_not_shown_as_saved(visit, folder):
    page = visit("#group/pdf")
    with open_workspace(folder) as db, transaction(db):
        page.get_by_label("Status").select_option("shipped")
        expect(page.locator(".toast")).to_contain_text("a run is writing")
    expect(page.get_by_label("Status")).to_have_value("")


def test_the_page_asks_for_the_token(visit):
    page = visit("#findings", token="a-token-for-these-tests")
    page.get_by_label("This server's token").fill("wrong")
    page.keyboard.press("Enter")
    page.get_by_label("That token is wrong").fill("a-token-for-these-tests")
    page.keyboard.press("Enter")
    expect(page.locator(TITLES).first).to_have_text("Export to PDF")
