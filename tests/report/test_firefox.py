from browser import firefox
from playwright.sync_api import expect
from workspaces import CRASH, add_run, customers

from suggestmine.report import page as page_module
from suggestmine.report import render


def test_firefox_searches_compares_and_opens_a_compressed_report(tmp_path, monkeypatch):
    monkeypatch.setattr(page_module, "_PLAIN_BYTES", 0)
    render(add_run(tmp_path, customers(200)))
    with firefox() as browser:
        page, faults = browser.new_page(), []
        page.on("pageerror", faults.append)
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator(".row")).to_have_count(3)
        page.get_by_role("searchbox").fill("crashing")
        expect(page.locator(".hit")).to_have_text(["crashes"])
        page.get_by_role("link", name="Compare").click()
        page.locator(".higher a").last.click()
        expect(page.locator(".quote-card blockquote > mark").first).to_have_text(CRASH)
        expect(page.locator(".filter-note")).to_contain_text("Brand: Acme")
        page.get_by_label("Close").click()
        expect(page.locator("dialog")).to_be_hidden()
        assert not faults
