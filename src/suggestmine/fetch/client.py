"""Ask a service for JSON: patiently, within its limits and ours, and with the token kept to it."""

import json
import os
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

import httpx2
from httpx2 import URL, Response
from socksio import SOCKSError

from suggestmine.errors import InputError, SetupError
from suggestmine.fetch.waiting import asked_wait, is_rate_limit
from suggestmine.progress import Progress

MAX_REPLY_BYTES = 32_000_000
MAX_REPLY_SECONDS = 120
MAX_WAIT_SECONDS = 3700  # GitHub's limit is by the hour
_SILENCE_SECONDS = 30
_ATTEMPTS = 5
_REDIRECTS = 5
_WAIT_WORTH_SAYING = 10
_GO_ON = "What was saved is whole; run this again to go on."
_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, OverflowError, httpx2.InvalidURL)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class UnavailableError(InputError):
    """The service has no such thing, or won't show it to us."""


@dataclass(frozen=True)
class Service:
    name: str
    base: URL
    if_missing: str  # the cure for a 404
    if_refused: str
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)  # headers
    rates: Sequence[tuple[int, float]] = ()  # at most so many requests in so many seconds


@dataclass(frozen=True)
class Reply:
    value: Any
    next: URL | None  # from the Link header


def base_address(given: str) -> URL:
    """An address as people type it, ending in a slash so that paths can be joined to it."""
    given = given.strip()
    if "@" in given:  # not repeated in the message
        raise InputError("the address holds a password. Put tokens in the environment instead.")
    try:
        url = URL(given if "://" in given else f"https://{given}")
        if url.scheme in ("http", "https") and url.host and " " not in given:
            return url.copy_with(path=url.path.rstrip("/") + "/", query=None, fragment=None)
    except (httpx2.InvalidURL, ValueError):
        pass
    raise InputError(f"{given!r}: not a web address. Give one like https://forum.example.com.")


def secret(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not (value.isascii() and value.isprintable()):  # the HTTP library's refusal would quote it
        raise InputError(f"{variable} holds characters that no token has. Copy it again.")
    return value


@contextmanager
def connect(service: Service, progress: Progress) -> Iterator["Client"]:
    """A reply of an unforeseen shape fails where it is taken apart, and is reported from here."""
    base = service.base
    if service.credentials and base.scheme != "https" and base.host not in _LOOPBACK:
        raise InputError(f"{base}: the token would travel unencrypted. Use https.")
    headers = {"User-Agent": f"suggestmine/{version('suggestmine')}", "Accept": "application/json"}
    try:
        http = httpx2.Client(headers=headers, timeout=_SILENCE_SECONDS)
    except (httpx2.InvalidURL, ValueError) as error:
        raise SetupError(
            "a proxy variable can't be used. Start it with http://, socks5:// or socks5h://."
        ) from error
    try:
        with http:
            yield Client(http, service, progress)
    except _MISSHAPEN as error:
        raise InputError(
            f"{base}: the reply is not what {service.name} sends. Check the address."
        ) from error


class Client:
    def __init__(self, http: httpx2.Client, service: Service, progress: Progress) -> None:
        self._http, self._service, self._progress = http, service, progress
        self._sent: deque[float] = deque(maxlen=max((n for n, _ in service.rates), default=0))
        self._owed_wait = 0.0

    def get(self, address: str | URL, query: Mapping[str, Any] | None = None) -> Reply:
        """`address` is whole, or a path under the service's base."""
        url = self._service.base.join(address)
        url = url.copy_merge_params(query) if query else url
        for _ in range(_REDIRECTS + 1):
            response, body = self._persist(url)
            if not response.next_request:
                return self._reply(response, body)
            url = response.next_request.url
        raise InputError(f"{_shown(url)}: redirects without end. Check the address.")

    def _persist(self, url: URL) -> tuple[Response, bytes]:
        for attempt in range(_ATTEMPTS):
            self._wait(url)
            try:
                response, body = self._send(url)
            except (httpx2.RequestError, SOCKSError) as error:  # the second comes unwrapped
                failure = f"the connection failed ({str(error).rstrip('.') or 'no answer'})"
                self._owed_wait = 2**attempt
                continue
            self._owed_wait = asked_wait(response)
            if is_rate_limit(response, body):
                failure = "the rate limit does not lift"
                self._owed_wait = self._owed_wait or 60 * 2**attempt
            elif response.is_server_error:
                failure = f"the server fails with {_status(response)}"
                self._owed_wait = self._owed_wait or 2**attempt
            else:
                return response, body
        raise SetupError(f"{_shown(url)}: {failure}, in {_ATTEMPTS} tries. {_GO_ON}")

    def _wait(self, url: URL) -> None:
        now, sent = time.monotonic(), self._sent
        paces = [sent[-n] + span - now for n, span in self._service.rates if len(sent) >= n]
        seconds = max([self._owed_wait, *paces])
        if seconds > MAX_WAIT_SECONDS:
            wait = f"asks us to wait {seconds / 3600:,.1f} hours"
            raise SetupError(f"{_shown(url)}: {wait}. {_GO_ON}")
        if self._owed_wait >= _WAIT_WORTH_SAYING:
            self._progress.say(f"Waiting {seconds:,.0f} s for {self._service.name}'s rate limit.")
        time.sleep(seconds)
        sent.append(time.monotonic())

    def _send(self, url: URL) -> tuple[Response, bytes]:
        # Decided for each hop: the library would strip only a header named Authorization.
        is_home = url.origin == self._service.base.origin
        headers = self._service.credentials if is_home else {}
        body, deadline = bytearray(), time.monotonic() + MAX_REPLY_SECONDS
        with self._http.stream("GET", url, headers=headers) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                    limit = f"{MAX_REPLY_BYTES / 1e6:g} MB or {MAX_REPLY_SECONDS} s"
                    raise SetupError(f"{_shown(url)}: the reply runs past {limit}. {_GO_ON}")
        return response, bytes(body)

    def _reply(self, response: Response, body: bytes) -> Reply:
        url, status, service = response.url, response.status_code, self._service
        if status == 401:
            raise InputError(f"{_shown(url)}: {_status(response)}. {service.if_refused}")
        if not response.is_success:
            cure = service.if_refused if status == 403 else service.if_missing
            raise UnavailableError(f"{_shown(url)}: {_status(response)}. {cure}")
        try:
            value = json.loads(body)
        except (ValueError, RecursionError) as error:
            what = "a web page" if body.lstrip().startswith(b"<") else "something broken"
            cure = "Check the address, and any proxy or sign-in page on the way."
            raise InputError(f"{_shown(url)}: sent {what}, not JSON. {cure}") from error
        following = response.links.get("next", {}).get("url")
        return Reply(value, url.join(following) if following else None)


def _shown(url: URL) -> str:
    return str(url.copy_with(query=None, userinfo=b""))[:200]


def _status(response: Response) -> str:
    """In the standard's words: the server's own might repeat the token."""
    return f"{response.status_code} {httpx2.codes.get_reason_phrase(response.status_code)}".strip()
