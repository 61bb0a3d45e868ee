"""How long a reply asks us to stay away, by RFC 9110's header or by GitHub's."""

import time
from email.utils import mktime_tz, parsedate_tz

from httpx2 import Response


def is_rate_limit(response: Response, body: bytes) -> bool:
    """GitHub says 403 both for a limit and for a token that lacks a right."""
    if response.status_code == 403:
        return bool(asked_wait(response)) or b"rate limit" in body.lower()
    return response.status_code == 429


def asked_wait(response: Response) -> float:
    """Seconds; 0 if it names no wait. The last reply that a limit allows names one too."""
    headers = response.headers
    now = _moment(headers.get("date", "")) or time.time()  # the server's clock, not ours
    after, reset = headers.get("retry-after", ""), headers.get("x-ratelimit-reset", "")
    if after.isdecimal():
        return max(1, int(after))
    if until := _moment(after):
        return max(1, until - now)
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(0, int(reset) - now) + 1  # both times are cut to the second
    return 0


def _moment(http_date: str) -> float | None:
    parts = parsedate_tz(http_date)
    return mktime_tz(parts) if parts else None
