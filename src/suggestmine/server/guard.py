"""Turn away requests from other sites, without the token, or too large, before any work is done."""

from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 1_000_000
_TOO_LARGE = f"the request is over {MAX_BODY_BYTES:,} bytes. Send it in parts."
_RESPONSE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """`any_host` is for a server that others reach by names it can't know; its token guards it."""

    def __init__(
        self, app: ASGIApp, token: str | None, any_host: bool, proxy_host: str | None
    ) -> None:
        self._app, self._token, self._any_host = app, token, any_host
        self._proxy_name = host_name(proxy_host or "") or None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(scope, Headers(scope=scope))
        await (refusal or self._app)(scope, _capped(receive), send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> JSONResponse | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        name = host_name(host)
        if not (self._any_host or is_loopback(name) or name == self._proxy_name):
            return _error(
                403,
                "the Host header is not this machine. Use localhost, or serve with --proxy-host.",
            )
        if origin is not None and origin.lower().partition("://")[2] != host.lower():
            return _error(403, "the request comes from another site. Use this server's own page.")
        # The page itself holds no data, and is what asks the user for the token.
        if self._token and scope["path"] != "/" and not self._has_token(headers):
            response = _error(
                401, "the token is missing or wrong. Send Authorization: Bearer TOKEN."
            )
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        length = headers.get("content-length", "0")
        if length.isdecimal() and (len(length) > 20 or int(length) > MAX_BODY_BYTES):
            return _error(413, _TOO_LARGE)
        if scope["method"] == "POST" and not _is_json(headers.get("content-type", "")):
            return _error(415, "the body must be JSON. Send Content-Type: application/json.")
        return None

    def _has_token(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and compare_digest(
            given.encode(), str(self._token).encode()
        )


def _capped(receive: Receive) -> Receive:
    """A chunked request states no length."""
    received = 0

    async def receive_capped() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return receive_capped


def host_name(header: str) -> str:
    try:
        parts = urlsplit(f"//{header}")
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == header and "@" not in header else ""


def _is_json(content_type: str) -> bool:
    return content_type.partition(";")[0].strip().lower() == "application/json"


def _error(status: int, detail: str) -> JSONResponse:
    return JSONResponse({"detail": detail}, status)
