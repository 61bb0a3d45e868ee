"""The page behind a proxy on loopback that ends TLS and passes `Host` on, as the docs advise."""

import shutil
import ssl
import subprocess
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

TOKEN = "a-token-for-these-tests"
PREFIX = "/feedback"


class Proxy(BaseHTTPRequestHandler):
    """It serves the page under a path of its own."""

    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        behind = HTTPConnection(self.server.target)
        behind.request(self.command, self.path.removeprefix(PREFIX), body, dict(self.headers))
        answer = behind.getresponse()
        self.send_response(answer.status)
        for name, value in answer.getheaders():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.read())
        behind.close()

    do_GET = do_POST = do_DELETE = forward


@pytest.fixture
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl on PATH")
    path = tmp_path_factory.mktemp("tls") / "loopback.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=loopback"
    name = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", path, "-out", path]
    subprocess.run([*request.split(), *name], check=True, capture_output=True)
    return path


@pytest.fixture
def address(served, folder, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.target = urlsplit(served(folder, TOKEN, proxy_host="Team.example")).netloc
        proxy.socket = context.wrap_socket(proxy.socket, True, do_handshake_on_connect=False)
        Thread(target=proxy.serve_forever).start()
        yield f"https://127.0.0.1:{proxy.server_port}{PREFIX}/"
        proxy.shutdown()


def test_a_change_is_made_and_undone_through_it(address, browser):
    with browser.new_context(ignore_https_errors=True) as context:
        page = context.new_page()
        page.goto(f"{address}#group/pdf")
        page.get_by_label("This server's token").fill(TOKEN)
        page.keyboard.press("Enter")
        page.get_by_label("Status").select_option("planned")
        expect(page.locator(".eyebrow")).to_contain_text("Planned")
        page.keyboard.press("u")
        expect(page.locator(".eyebrow")).not_to_contain_text("Planned")


def test_the_guard_holds_through_it(address, certificate):
    trust = ssl.create_default_context(cafile=certificate)
    with httpx.Client(base_url=address, verify=trust, trust_env=False, timeout=60) as client:
        signed = {"Authorization": f"Bearer {TOKEN}"}
        assert client.get("api/corrections").status_code == 401
        assert client.get("api/corrections", headers=signed).json() == []
        for name, status in (("team.example", 200), ("other.example", 403)):
            named = signed | {"Host": name, "Origin": f"https://{name}"}
            assert client.get("api/corrections", headers=named).status_code == status
        foreign = signed | {"Origin": "https://other.example"}
        assert client.get("api/corrections", headers=foreign).status_code == 403
