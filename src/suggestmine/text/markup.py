"""Reduce HTML and Markdown to what the author wrote: no tags, quoted text or blocks of code."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from selectolax.lexbor import LexborNode

URL = re.compile(r"https?://|\bwww\.\w")

_BLOCKS = (
    "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 table tr td th pre blockquote aside section "
    "details summary figure"
)
_BLOCK_TAGS = frozenset(_BLOCKS.split())
_UNSEEN_TAGS = frozenset({"head", "script", "style", "svg", "template", "del", "s", "strike"})
_QUOTE_CLASSES = frozenset({"quote", "gmail_quote", "yahoo_quoted", "moz-cite-prefix"})
_UNSEEN_CLASSES = frozenset(
    {"onebox", "lightbox-wrapper", "gmail_signature", "moz-signature", "signature", "poll"}
)
# Inline code this short is a word of its sentence: "add a `--force` flag".
_INLINE_CODE_CHARS = 80
# Both parsers are quadratic in how deeply their input nests, so they get bounded pieces.
_HTML_PIECE_CHARS = 50_000
_MARKDOWN_PIECE_CHARS = 70_000  # above GitHub's and Reddit's limits on a post
_LONG_RUN = re.compile(r"[\[\]()<>!*_`~&\\]{40,}")

# Only tags that nobody types as prose: "List<int>" and "a < b" are not markup.
# Nor is a tag that stands as a word inside a sentence: "support the <br> tag".
_TAG = r"<br ?/?>|</(?:p|div|a|b|i|u|em|strong|span|li|ul|ol|h\d|pre|code|blockquote|td|font)>"
_HTML_TAG = re.compile(rf"(?<![a-z,] )(?i:{_TAG})|(?i:{_TAG})(?!,? [a-z]|\.)")
# Where nothing is closed, only a line break or an image is markup.
_TYPED_BRACKET = re.compile(r"<(?!br ?/?>|(?:img|hr|a) |p>)", re.IGNORECASE)
_HTML_BLOCK = re.compile(r"</(?:p|div|li)>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip|#x?[\da-f]{1,6});")
_MARKDOWN_SIGN = re.compile(r"[*_`<>\[\\&#|~]|^(?: {4}|\t| {0,3}(?:[-+=]|\d+[.)]))", re.MULTILINE)
_LINE_AFTER_QUOTE = re.compile(r"^( {0,3}>.*\n)(?! {0,3}>)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Cleaned:
    """An author's own words, and what stood among them. A line break is a real break."""

    text: str
    had_quote: bool = False
    had_code: bool = False
    had_link: bool = False


def from_html(markup: str) -> Cleaned:
    """The visible text of HTML, a line to a block."""
    from selectolax.lexbor import LexborHTMLParser

    parts: list[str] = []
    seen: set[str] = set()
    for piece in _pieces(markup, _HTML_PIECE_CHARS, "<"):
        pending: list[LexborNode | None] = [LexborHTMLParser(piece).body]
        while pending:
            node = pending.pop()
            if node is None:  # the end of a block
                parts.append("\n")
            elif node.tag == "-text":
                parts.append((node.text_content or "").replace("\n", " "))
            else:
                role = _role(node)
                seen.add(role)
                if node.tag in _BLOCK_TAGS:
                    parts.append("\n")
                    pending.append(None)
                if role not in ("quote", "code", "unseen"):
                    pending.extend(reversed(list(node.iter(include_text=True))))
    text = _tidy("".join(parts))
    had_link = "link" in seen or bool(URL.search(text))
    return Cleaned(text, "quote" in seen, bool(seen & {"code", "inline code"}), had_link)


def from_markdown(markup: str, *, allow_html: bool = False) -> Cleaned:
    """The visible text of Markdown. `allow_html` is for sites that render tags, like GitHub."""
    markup = markup.replace("\r\n", "\n")
    if not _MARKDOWN_SIGN.search(markup):
        return Cleaned(_tidy(markup), had_link=bool(URL.search(markup)))
    # Markdown folds the line under a quote into it, but people type their answer there.
    markup = _LINE_AFTER_QUOTE.sub(r"\1\n", _LONG_RUN.sub("", markup))
    pieces = _pieces(markup, _MARKDOWN_PIECE_CHARS, "\n")
    return from_html("".join(map(_markdown_parser(allow_html).render, pieces)))


def from_chat(markup: str) -> Cleaned:
    """The same for Slack and Discord, where a block of code may start and end inside a line."""
    return from_markdown(markup.replace("```", "\n```\n"))


def from_cell(text: str) -> Cleaned:
    """A table cell, which is kept character for character unless it plainly holds HTML."""
    if "<" in text and _HTML_TAG.search(text):
        text = text if "</" in text else _TYPED_BRACKET.sub("&lt;", text)
        return from_html(text if _HTML_BLOCK.search(text) else text.replace("\n", "<br>"))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return Cleaned(text)


def _role(node: "LexborNode") -> str:
    tag = node.tag or "-"
    if tag in _UNSEEN_TAGS or tag.startswith(("-", "_", "!")):
        return "unseen"
    classes = (node.attributes.get("class") or "").split()
    if tag == "blockquote" or not _QUOTE_CLASSES.isdisjoint(classes):
        return "quote"
    if not _UNSEEN_CLASSES.isdisjoint(classes):
        return "unseen"
    if tag == "code":
        return "inline code" if len(node.text()) <= _INLINE_CODE_CHARS else "code"
    if tag == "a" and "mention" not in classes and "anchor" not in classes:
        return "link"
    return "code" if tag == "pre" else "text"


def _tidy(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def _pieces(text: str, limit: int, boundary: str) -> Iterator[str]:
    start = 0
    while len(text) - start > limit:
        cut = text.rfind(boundary, start + limit // 2, start + limit)
        cut = cut if cut >= 0 else start + limit
        yield text[start:cut]
        start = cut
    yield text[start:]


@cache
def _markdown_parser(allow_html: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"html": allow_html, "breaks": True}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
