import os
import shutil
import time
from threading import Thread
from types import SimpleNamespace

import pytest
from mock_llm import Reader, stated_workspace
from mock_services import Server

SAID = {  # Sockets are in two groups, and one group mixes cold food, stale food and a grumble.
    **{f"We found no socket at gate {n}.": "sockets" for n in range(8)},
    **{f"A plug socket is missing in row {n}.": "plugs" for n in range(4)},
    **{f"Dish {n} was cold.": "food" for n in range(7)},
    **{f"Roll {n} was stale.": "food" for n in range(3)},
    "The food was not for me.": "food",
    **{f"Shower {n} leaks.": "showers" for n in range(2)},
}


@pytest.fixture
def start_server(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name == "SUGGESTMINE_LLM_KEY":
            monkeypatch.delenv(name)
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
def llm(start_server):
    """Its first request has the known cases, the second the groups, and the rest mentions."""
    return start_server(Reader())


@pytest.fixture
def waits(monkeypatch):
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=time.monotonic)
    monkeypatch.setattr("suggestmine.assistant.chat.time", clock)
    return slept


@pytest.fixture(scope="session")
def stated_lounge(tmp_path_factory):
    return stated_workspace(tmp_path_factory.mktemp("lounge") / "out", SAID)


@pytest.fixture
def lounge(stated_lounge, tmp_path):
    return shutil.copytree(stated_lounge, tmp_path / "out")


@pytest.fixture
def refine(cli, lounge, llm):
    return lambda *flags: cli("refine", lounge, "--llm", llm.url, "--llm-model", "big", *flags)
