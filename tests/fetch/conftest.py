import os
import time
from threading import Thread
from types import SimpleNamespace

import pytest
from mock_services import GitHub, Server

from suggestmine.readers import ReadLog, read


@pytest.fixture(autouse=True)
def no_real_tokens_or_proxies(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith(("GITHUB_T", "GH_T", "DISCOURSE_")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the client would have slept. Its clock moves on by them."""
    slept = []
    clock = SimpleNamespace(
        sleep=lambda seconds: seconds and slept.append(seconds),
        monotonic=lambda: time.monotonic() + sum(slept),
    )
    monkeypatch.setattr("suggestmine.fetch.client.time", clock)
    return slept


@pytest.fixture
def host():
    """`host(service)` starts a server."""
    servers = []

    def start(service):
        servers.append(Server(service))
        Thread(target=servers[-1].serve_forever, args=(0.005,)).start()
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def github(host):
    """Seven issues, a day apart."""
    service = GitHub()
    for number in range(1, 8):
        service.add_issue(number, f"Please add export number {number}.", on=number)
    return host(service)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "feedback"


@pytest.fixture
def saved(folder):
    """What `mine` reads in the folder: each record's last passage by its id. None is met twice."""

    def texts():
        log = ReadLog()
        records = list(read(folder, None, log))
        assert log.warnings == []
        assert len({record.id for record in records}) == len(records)
        return {int(record.id): record.passages[-1].text for record in records}

    return texts
