import gzip
import socket
import socketserver
from threading import Thread

import pytest
from mock_services import Answer, Discourse

from suggestmine import fetch_discourse, fetch_github

TOKEN = "made-up-token-0123"
NOON = {"Date": "Mon, 01 Jan 2024 12:00:00 GMT"}
SPENT = NOON | {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1704110400 + 90}
CUT = Answer(200, b'[{"id": 1', {"Content-Length": 999})


@pytest.fixture
def fetch(cli, github, folder):
    return lambda: cli("fetch", "github", "acme/app", "-o", folder, "--base-url", github.url)


@pytest.mark.parametrize(
    ("answers", "seconds"),
    [
        ([Answer(429, {}, {"Retry-After": 7})], [7]),
        ([Answer(403, {}, SPENT | {"Retry-After": 7})], [7]),
        ([Answer(503, {}, NOON | {"Retry-After": "Mon, 01 Jan 2024 12:00:30 GMT"})], [30]),
        ([Answer(403, {}, SPENT)], [91]),
        ([Answer(403, {"message": "You have exceeded a secondary rate limit"})] * 2, [60, 120]),
        ([Answer(500), CUT, lambda request: None, Answer(502, b"<html>")], [1, 2, 4, 8]),
    ],
)
def test_it_waits_as_asked_and_tries_again(fetch, github, saved, waits, answers, seconds):
    github.faults = dict(enumerate(answers, 2))
    assert (fetch().status, waits, len(saved())) == (0, seconds, 7)


def test_the_last_request_of_the_hour_is_followed_by_a_wait(fetch, github, waits):
    def last_allowed(request):
        answer = github.service(request)
        request.answer(Answer(200, answer.body, answer.headers | SPENT))

    github.faults[1] = last_allowed
    assert "Waiting 91 s" in fetch().err
    assert waits == [91]


def endless(request):
    request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n[")
    while True:
        request.wfile.write(b" " * 65536)


def packed(request):
    request.answer(Answer(200, gzip.compress(b" " * 40_000_000, 1), {"Content-Encoding": "gzip"}))


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (Answer(401, {"message": f"Bad credentials: {TOKEN}"}), 2, "401 Unauthorized. Set GITHUB_"),
        (Answer(403, {"message": "Resource not accessible"}), 2, "403 Forbidden. Set GITHUB_"),
        (Answer(200, b"<!doctype html><p>Sign in"), 2, "a web page, not JSON"),
        (Answer(200, b"[" * 100_000), 2, "something broken"),
        (Answer(200, {"hello": 1}), 2, "not what GitHub sends"),
        (Answer(200, [{"updated_at": "2025"}]), 2, "not what GitHub sends"),
        (Answer(302, {}, {"Location": "/again"}), 2, "redirects without end"),
        (Answer(200, [], {"Link": '</again>; rel="next"'}), 1, "without bringing anything new"),
        (Answer(502, b"<html>Bad gateway</html>"), 1, "502 Bad Gateway, in 5 tries"),
        (Answer(429, {}, {"Retry-After": 86400}), 1, "wait 24.0 hours"),
        (Answer(429), 1, "does not lift"),
        (CUT, 1, "the connection failed"),
        (endless, 1, "past 32 MB"),
        (packed, 1, "past 32 MB"),
    ],
)
def test_a_failure_is_one_line_and_what_was_saved_stays(
    fetch, github, saved, monkeypatch, answer, status, words
):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    github.faults = dict.fromkeys(range(2, 20), answer)
    done = fetch()
    (line,) = [line for line in done.err.splitlines() if not line.startswith("Waiting")]
    assert (done.status, words in line, TOKEN in line) == (status, True, False), line
    assert sorted(saved()) == [1001, 1002, 1003]
    github.faults = {}
    assert (fetch().status, len(saved())) == (0, 7)


def test_a_reply_that_trickles_for_ever_is_given_up(fetch, github, waits):
    def trickle(request):
        request.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n[")
        while True:
            waits.append(20)
            request.wfile.write(b" ")

    github.faults[1] = trickle
    assert "or 120 s" in fetch().err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["github", "acme/nope"], "404 Not Found. Check the name"),
        (["github", "acme"], "OWNER/REPO"),
        (["github", "acme/.."], "OWNER/REPO"),
        (["github", "acme/app", "--since", "1/2/24"], "2025-01-31"),
        (["github", "acme/app", "--since", "2999-01-01"], "future"),
        (["discourse", "forum.example"], "front page"),
        (["discourse", "ftp://forum.example"], "not a web address"),
        (["discourse", f"https://me:{TOKEN}@forum.example"], "holds a password"),
        (["app-store", "My App"], "not an app"),
        (["app-store", "42", "--country", "France"], "two-letter"),
    ],
)
def test_a_wrong_name_leaves_nothing(cli, github, folder, arguments, words):
    done = cli("fetch", *arguments, "-o", folder, "--base-url", github.url)
    assert (done.status, done.err.count("\n"), folder.exists()) == (2, 1, False)
    assert words in done.err and TOKEN not in done.err


def carried(server):
    return {TOKEN in str(request.headers) for request in server.requests}


def test_a_token_follows_no_link_to_another_server_and_is_never_written(
    fetch, github, host, folder, monkeypatch, caplog
):
    monkeypatch.setenv("GH_TOKEN", f"{TOKEN}\n")
    caplog.set_level("DEBUG")
    other = host(github.service)
    github.faults[1] = Answer(200, [], {"Link": f'<{other.url}/repos/acme/app/issues>; rel="next"'})
    done = fetch()
    assert (done.status, carried(github), carried(other)) == (0, {True}, {False})
    written = "".join(path.read_text("latin-1") for path in folder.iterdir())
    assert TOKEN not in written + done.out + done.err + caplog.text


def test_a_key_follows_a_redirect_only_at_home(host, folder, monkeypatch):
    monkeypatch.setenv("DISCOURSE_API_KEY", TOKEN)
    service = Discourse()
    service.add_post(1, "Hello.", on=1)
    home, other = host(service), host(service)
    home.faults[1] = Answer(301, {}, {"Location": "/latest.json"})
    home.faults[2] = Answer(302, {}, {"Location": f"{other.url}/latest.json"})
    assert fetch_discourse(home.url, folder).new == 1
    assert (carried(home), carried(other)) == ({True}, {False})


def test_a_token_is_not_sent_in_the_clear_or_quoted(cli, fetch, github, folder, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", github.url)  # so that even a failing test asks only the mock
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    done = cli("fetch", "github", "acme/app", "-o", folder, "--base-url", "http://git.example")
    assert "unencrypted" in done.err
    monkeypatch.setenv("GITHUB_TOKEN", f"{TOKEN}\nmore")
    done = fetch()
    assert (done.status, TOKEN in done.err, github.requests) == (2, False, [])


def test_an_http_proxy_is_used(github, host, folder, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", host(github.service).url)
    assert fetch_github("acme/app", folder, base_url=github.url).new == 7
    assert github.requests == []


@pytest.mark.parametrize("greeting", [b"\x05\x00", b"HTTP/1.0 400 Bad Request\r\n\r\n"])
def test_a_socks_proxy_is_used_or_its_failure_named(fetch, github, host, monkeypatch, greeting):
    behind = host(github.service)

    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(3, socket.MSG_WAITALL)
            self.request.sendall(greeting)
            if self.request.recv(10, socket.MSG_WAITALL):
                self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))
                behind.finish_request(self.request, self.client_address)

    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        Thread(target=proxy.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        done = fetch()
        proxy.shutdown()
    assert ("7 new" if len(greeting) == 2 else "the connection failed") in done.err
    assert github.requests == []
