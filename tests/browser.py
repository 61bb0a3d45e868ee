"""Headless Chromium and Firefox, for the tests of both pages."""

import csv
import shutil
from contextlib import contextmanager

import pytest

_FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)
HOSTILE = "Add </script><!--<b id=made>bold</b><img src=x onerror=alert(1)> and =SUM(A1) please."


@contextmanager
def chromium():
    # The shell builds no window around a page, and so opens one at under half the cost.
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs chromium-headless-shell or chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # a busy machine is no failure
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS.split())


@contextmanager
def firefox(folder):
    """The system's own, with its profile in `folder`. With no DNS it can't call home."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        pytest.skip("needs firefox-esr on PATH")
    from marionette_driver.marionette import Marionette

    prefs = {"network.dns.disabled": True, "network.proxy.type": 0}
    files = {"workspace": str(folder), "gecko_log": str(folder / "gecko.log")}
    browser = Marionette(bin=path, port=0, headless=True, prefs=prefs, **files)
    try:
        browser.start_session()
        browser.timeout.implicit = 30
        yield browser
    finally:
        browser.cleanup()


@contextmanager
def watched_page(browser, allowed):
    """A page that fails its test on a script error, a dialog, or a request outside `allowed`."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda note: "Content Security" in note.text and faults.append(note.text))
    page.on("request", lambda request: request.url.startswith(allowed) or faults.append(request))
    yield page
    page.close()
    assert not faults


def saved(page, within="main"):
    with page.expect_download() as download:
        page.locator(within).get_by_role("button", name="Save as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
