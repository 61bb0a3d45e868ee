import time

import httpx
import pytest
from correcting import correct
from fastapi.testclient import TestClient
from workspaces import table

from suggestmine.editing import exporting
from suggestmine.report import render
from suggestmine.server.app import create_app


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(exporting, "_QUIET_SECONDS", 0.01)
    monkeypatch.setattr(exporting, "_RETRY_SECONDS", 0.01)


def eventually(get):
    for _ in range(6000):
        if value := get():
            return value
        time.sleep(0.02)
    pytest.fail("it never happened")


def is_shipped(folder):
    return (folder / "groups.csv").is_file() and table(folder, "groups")[0]["status"] == "shipped"


def test_they_catch_up_after_a_kill(command, folder):
    address, stop = command
    render(folder)
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        correct(client, "status", group_id="pdf", status="shipped")
    stop(kill=True)
    with TestClient(create_app(folder), "http://localhost"):
        eventually(lambda: is_shipped(folder))


def test_one_that_cannot_be_replaced_is_named_and_written_once_it_can_be(client, folder):
    """Windows refuses to replace an open file. Every system refuses to replace a folder."""
    (folder / "groups.csv").mkdir()
    correct(client, "status", group_id="pdf", status="shipped")
    message = eventually(lambda: client.get("/page-data?since=1").json()["behind"])
    assert "are saved" in message and "groups.csv" in message and "has them open" in message
    correct(client, "rename", group_id="pdf", title="Printing")
    (folder / "groups.csv").rmdir()
    eventually(lambda: not client.get("/page-data?since=2").json()["behind"])
    eventually(lambda: table(folder, "groups")[0]["title"] == "Printing")
    assert is_shipped(folder) and not list(folder.glob(".*.draft"))
