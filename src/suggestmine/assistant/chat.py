"""Ask a language model for JSON, by the OpenAI chat-completions protocol."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from ipaddress import ip_address
from typing import Any, NamedTuple

import httpx2
from httpx2 import URL, Response
from socksio import SOCKSError

from suggestmine.errors import InputError, SetupError
from suggestmine.fetch.client import base_address, secret
from suggestmine.fetch.waiting import asked_wait
from suggestmine.progress import Progress

KEY_VARIABLE = "SUGGESTMINE_LLM_KEY"
GO_ON = "The groups are as they were. Good replies are saved, so run this again to go on."
MAX_REPLY_BYTES = 2_000_000
MAX_WAIT_SECONDS = 300
_ATTEMPTS, _CONNECT_SECONDS = 5, 15
_ROUTE = "chat/completions"
# Some models refuse these by name. Each is then sent under its other name, or left out.
_OTHER_NAMES = {"max_tokens": "max_completion_tokens", "temperature": None, "response_format": None}
_CURES = {
    400: "Check --llm-model, and that the model has a context of 8,000 tokens.",
    401: f"Put a valid key in {KEY_VARIABLE}.",
    403: f"Check that the key in {KEY_VARIABLE} may use this model.",
}


@dataclass(frozen=True)
class Endpoint:
    url: URL
    model: str
    timeout: float
    key: str = field(repr=False)

    @property
    def is_local(self) -> bool:
        return _is_this_machine(self.url.host)


class Completion(NamedTuple):
    text: str
    is_cut_off: bool
    tokens: int  # of the request and the reply, as the server counts them; 0 if it doesn't say


def endpoint_of(address: str, model: str, timeout: float) -> Endpoint:
    url, key = base_address(address), secret(KEY_VARIABLE)
    if _is_this_machine(url.host):
        url = url if "://" in address else url.copy_with(scheme="http")
    elif key and url.scheme != "https":
        raise InputError(f"{url}: the key would travel unencrypted. Use https.")
    if not (model.strip() and model.isprintable()):
        raise InputError("--llm-model has no usable name. Give the one that the server lists.")
    base = url.path.removesuffix(f"{_ROUTE}/") if url.path != "/" else "/v1/"
    return Endpoint(url.copy_with(path=base + _ROUTE), model, timeout, key)


@contextmanager
def open_chat(endpoint: Endpoint, progress: Progress) -> Iterator["Chat"]:
    """It follows no redirect, which would take the texts to a host that the user didn't name."""
    headers = {"User-Agent": f"suggestmine/{version('suggestmine')}"}
    headers |= {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    timeout = httpx2.Timeout(endpoint.timeout, connect=min(endpoint.timeout, _CONNECT_SECONDS))
    try:
        http = httpx2.Client(headers=headers, timeout=timeout, trust_env=not endpoint.is_local)
    except (httpx2.InvalidURL, ValueError) as error:
        raise SetupError(
            "a proxy variable can't be used. Start it with http://, socks5:// or socks5h://."
        ) from error
    with http:
        yield Chat(http, endpoint, progress)


class Chat:
    def __init__(self, http: httpx2.Client, endpoint: Endpoint, progress: Progress) -> None:
        self._http, self._endpoint, self._progress = http, endpoint, progress
        self._renamed: dict[str, str | None] = {}

    def complete(self, system: str, user: str, schema: dict[str, Any], longest: int) -> Completion:
        fields = {
            "model": self._endpoint.model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "max_tokens": longest,
            "temperature": 0,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": schema},
            },
        }
        while True:
            named = ((self._renamed.get(name, name), value) for name, value in fields.items())
            response, body = self._persist({name: value for name, value in named if name})
            refused = [n for n in _OTHER_NAMES if n.encode() in body and n not in self._renamed]
            if response.status_code != 400 or not refused:
                return self._completion(response, body)
            self._renamed[refused[0]] = _OTHER_NAMES[refused[0]]

    def _persist(self, fields: dict[str, Any]) -> tuple[Response, bytes]:
        for attempt in range(1, _ATTEMPTS + 1):
            response, body = self._send(fields)
            if response.status_code != 429 and not response.is_server_error:
                return response, body
            seconds = asked_wait(response) or 2**attempt
            if seconds > MAX_WAIT_SECONDS or attempt == _ATTEMPTS:
                break
            self._progress.say(f"{_status(response)}: waiting {seconds:,.0f} s.")
            time.sleep(seconds)
        raise self._failure(f"{_status(response)}, and it doesn't pass soon")

    def _send(self, fields: dict[str, Any]) -> tuple[Response, bytes]:
        """A request that fails on the way is not sent again: it may have been paid for."""
        body, deadline = bytearray(), time.monotonic() + self._endpoint.timeout
        late = f"no whole reply in {self._endpoint.timeout:g} s (see --timeout)"
        try:
            with self._http.stream("POST", self._endpoint.url, json=fields) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise self._failure(f"the reply runs past {MAX_REPLY_BYTES / 1e6:g} MB")
                    if time.monotonic() > deadline:
                        raise self._failure(late)
        except httpx2.ReadTimeout:
            raise self._failure(late) from None
        except httpx2.ConnectError as error:
            raise self._failure(f"can't connect ({error}). Is the server running?") from None
        except (httpx2.RequestError, SOCKSError) as error:  # its words may quote the server's
            raise self._failure(f"the connection failed ({type(error).__name__})") from None
        return response, bytes(body)

    def _completion(self, response: Response, body: bytes) -> Completion:
        url, key = self._endpoint.url, self._endpoint.key
        if response.is_redirect:
            raise InputError(f"{url}: redirects elsewhere. Give --llm the final address.")
        if not response.is_success:
            cure = _CURES.get(response.status_code, "Check --llm and --llm-model.")
            raise InputError(f"{url}: {_status(response)}. {cure}")
        try:
            value = json.loads(body)
            choice, usage = value["choices"][0], value.get("usage") or {}
            text, tokens = choice["message"].get("content"), int(usage.get("total_tokens") or 0)
            is_cut_off = choice.get("finish_reason") == "length"
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
            raise InputError(
                f"{url}: the reply is not a chat completion. Check the address."
            ) from None
        text = text if isinstance(text, str) else ""
        # Replies are stored. A shorter key is a placeholder, such as "ollama", and may be a word.
        return Completion(text.replace(key, "") if len(key) >= 12 else text, is_cut_off, tokens)

    def _failure(self, cause: str) -> SetupError:
        return SetupError(f"{self._endpoint.url}: {cause}{'.' * (cause[-1] != '?')} {GO_ON}")


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _status(response: Response) -> str:
    """In the standard's words: the server's own might repeat the key."""
    return f"{response.status_code} {httpx2.codes.get_reason_phrase(response.status_code)}".strip()
