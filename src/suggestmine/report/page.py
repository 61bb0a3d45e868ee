"""The HTML page: one file with its styles, scripts and data, that can make no request."""

import gzip
import json
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from suggestmine.report.bundle import bundle
from suggestmine.report.contents import Contents
from suggestmine.report.page_data import overview_data, text_data

STATIC = Path(__file__).with_name("static")
STYLES = tuple(
    STATIC / f"{name}.css"
    for name in ("base", "controls", "lists", "needs", "heatmap", "panel", "threads", "print")
)
_PLAIN_BYTES = 3_000_000  # smaller data stays readable, and findable by a desktop's search
_GROUPS_WITHOUT_SCRIPTS = 10


def report_page(contents: Contents) -> str:
    shown = slice(_GROUPS_WITHOUT_SCRIPTS)
    leading = {"needs": contents.needs[shown], "tips": contents.tips[shown]}
    with ThreadPoolExecutor(1) as pool:  # compressing leaves Python free
        texts = pool.submit(_packed, compact_json(text_data(contents)))
        overview = _packed(compact_json(overview_data(contents)))
    blocks: dict[str, Any] = {"overview": overview, "texts": texts.result()}
    return page(STATIC / "report.js", STYLES, subject=contents.subject, leading=leading, **blocks)


def page(script: Path, styles: tuple[Path, ...], *, may_fetch: bool = False, **values: Any) -> str:
    """Only this script and these styles may run, and they may not turn text into markup."""
    code = bundle(script)
    css = "\n".join(path.read_text(encoding="utf-8") for path in styles)
    policy = (
        f"default-src 'none'; script-src {_hash(code)}; style-src {_hash(css)}; img-src data:; "
        + ("connect-src 'self'; " if may_fetch else "")
        + "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return _template().render(policy=Markup(policy), code=Markup(code), css=Markup(css), **values)


def compact_json(data: object) -> bytes:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    return text.encode("utf-8", "replace")


def _packed(plain: bytes) -> tuple[str, Markup]:
    """A media type, and text that can't close the script element that it stands in."""
    if len(plain) <= _PLAIN_BYTES:
        return "application/json", Markup(plain.decode().replace("<", "\\u003c"))
    packed = gzip.compress(plain, compresslevel=3, mtime=0)
    return "application/gzip", Markup(b64encode(packed).decode())


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


@cache
def _template() -> jinja2.Template:
    source = (STATIC / "page.html").read_text(encoding="utf-8")
    return jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
