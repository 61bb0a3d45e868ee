import time
from threading import Event

import pytest
from own_rules import HER_LABELS, PRICES, REVIEWS, label
from playwright.sync_api import expect

from suggestmine import InputError, findings, mine
from suggestmine.server import own_pack


def settled(client):
    while (state := client.get("/api/training").json())["running"]:
        time.sleep(0.02)
    return state


def test_the_page_trains_compares_switches_and_goes_back(visit, served, tmp_path):
    folder = tmp_path / "mined"
    mine(REVIEWS, folder)
    label(folder, HER_LABELS)
    mine(None, folder, regroup=True)
    before, page = findings(folder), visit("")
    page.goto(served(folder) + "#train")
    page.get_by_role("button", name="Train").click()
    expect(page.locator(".training h3")).to_have_text(
        "general-corrected-1 is better", timeout=120e3
    )
    expect(page.locator(".training tbody th")).to_have_text(["Requests", "Tips", "Problems"])
    assert findings(folder) == before

    page.get_by_role("button", name="Use it").click()
    expect(page.locator(".toast")).to_contain_text("now uses general-corrected-1", timeout=120e3)
    after = findings(folder)
    assert sum(f.text in PRICES for f in after) < sum(f.text in PRICES for f in before)
    expect(page.locator("nav")).to_contain_text(f"Findings{len(after)}")

    page.get_by_role("button", name="Go back to general").click()
    expect(page.locator(".training")).to_contain_text("In use: general.", timeout=120e3)
    assert [(f.text, f.kind) for f in findings(folder)] == [(f.text, f.kind) for f in before]


def test_there_is_nothing_to_learn_or_to_use_at_first(client):
    assert "nothing to learn" in client.post("/api/training", json={}).json()["detail"]
    assert client.post("/api/training/switch", json={"pack": "latest"}).status_code == 422
    assert client.post("/api/training/switch", json={"pack": "/some/folder"}).status_code == 422
    assert settled(client) == {
        **dict.fromkeys(("running", "error", "latest")),
        **{"done": 0, "base": "paper", "in_use": "paper"},
    }


@pytest.mark.parametrize("failure", [InputError("no encoder"), OSError("no space")])
def test_one_job_runs_at_a_time_and_its_failure_is_told(client, folder, monkeypatch, failure):
    def refit_pack(*_, **__):
        may_end.wait()
        raise failure

    may_end = Event()
    monkeypatch.setattr(own_pack, "refit_pack", refit_pack)
    label(folder, {"I like it.": "tip"})
    assert client.post("/api/training", json={}).json()["running"] == "training"
    refused = client.post("/api/training/switch", json={"pack": "base"})
    may_end.set()
    assert refused.status_code == 503 and "still training" in refused.json()["detail"]
    assert settled(client)["error"] == str(failure)
