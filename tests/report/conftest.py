import pytest
from browser import chromium, watched_page
from workspaces import add_run

from suggestmine.report import render


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, tmp_path):
    """Open the report of these records, or of what the folder holds."""
    address = (tmp_path / "report.html").as_uri()
    with watched_page(browser, address) as page:

        def show(records=None, place="", **options):
            render(add_run(tmp_path, records, **options) if records else tmp_path)
            page.goto(address + place)
            page.wait_for_selector("nav")
            return page

        yield show
