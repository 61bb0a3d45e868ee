from browser import firefox
from workspaces import CRASH, add_run, customers

from suggestmine.report import page as page_module
from suggestmine.report import render


def test_firefox_searches_compares_and_opens_a_compressed_report(tmp_path, monkeypatch):
    monkeypatch.setattr(page_module, "_PLAIN_BYTES", 0)
    render(add_run(tmp_path / "out", customers(200)))
    with firefox(tmp_path) as browser:

        def find(selector):
            return browser.find_element("css selector", selector)  # waits for it

        browser.navigate((tmp_path / "out/report.html").as_uri())
        assert find(".highlight b").text == "Crashes"
        find("#search").send_keys("crashing")
        assert find(".hit").text == "crashes"
        find("nav [href^='#compare']").click()
        find("[aria-label^=Needs] .higher a").click()
        assert find(".quote-card blockquote > mark").text == CRASH
        assert "“crashing”; Brand: Acme" in find(".filter-note").text
        find(".close").click()
        assert find("dialog:not([open])").text == ""
        assert find("[aria-current=page]").text == "Compare"
