import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest
import uvicorn
from browser import chromium, watched_page
from fastapi.testclient import TestClient
from workspaces import add_run, forum, reviews

from suggestmine.editing import exporting
from suggestmine.server.app import create_app
from suggestmine.server.serving import _listen


@pytest.fixture
def folder(tmp_path):
    return add_run(tmp_path, reviews() + forum())


@pytest.fixture
def client(folder):
    with TestClient(create_app(folder), "http://localhost") as client:
        yield client


@pytest.fixture
def served(monkeypatch):
    """Serve a folder on a free loopback port, in this process; gives the address."""
    monkeypatch.setattr(exporting, "_QUIET_SECONDS", 600)  # or each pause starts a process

    @contextmanager
    def running(folder, token, **options):
        listener = _listen("127.0.0.1", 0)
        server = uvicorn.Server(
            uvicorn.Config(create_app(folder, token=token, **options), log_level="error")
        )
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        server.should_exit = True
        thread.join()

    with ExitStack() as stack:
        yield lambda folder, token=None, **more: stack.enter_context(running(folder, token, **more))


@pytest.fixture
def command(folder):
    """`suggestmine serve` itself: its address, and a function that stops it."""
    code = "import typer; from suggestmine.cli.serve import serve; typer.run(serve)"
    arguments = [sys.executable, "-c", code, folder, "--port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:

        def stop(kill=False):
            process.send_signal(signal.SIGKILL if kill else signal.SIGINT)
            return process.wait(), process.stderr.read()

        try:
            yield process.stderr.readline().split(" at ")[1].split()[0], stop
        finally:
            process.kill()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, served, folder):
    with watched_page(browser, "http://127.0.0.1:") as page:

        def visit(place, token=None):
            page.goto(served(folder, token) + place)
            return page

        yield visit
