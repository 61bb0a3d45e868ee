import pytest
from axe_playwright_python.sync_playwright import Axe
from workspaces import customers, forum

PLACES = {  # and what shows once each is drawn
    "#threads": ".thread-row",
    "#thread/t1": ".post",
    "#findings?theme=Features&q=pdf": ".hit",
    "#compare": ".higher",
    "#change": ".verdict-line",
    "#words": ".word-cards",
    "#about": ".about",
    "#group/crash?is.brand=Acme": ".quote-card",
}


@pytest.mark.parametrize(("look", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_no_fault_in_any_view(show, look, width):
    page = show([*customers(150), *forum()], "#findings")
    page.emulate_media(color_scheme=look)
    page.set_viewport_size({"width": width, "height": 800})
    page.get_by_role("button", name="Filters").click()
    faults = []
    for place, drawn in PLACES.items():
        page.evaluate("(place) => (location.hash = place)", place)
        page.wait_for_selector(drawn)
        checks = Axe().run(page).response
        assert "color-contrast" in {check["id"] for check in checks["passes"]}
        for fault in checks["violations"]:
            faults += [(place, fault["id"], node["target"]) for node in fault["nodes"]]
    assert not faults
