"""Split HTML and Markdown into the author's own words, and the quotes and code among them."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from suggestmine.records import CODE, PROSE, QUOTE, Block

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
_PREVIEW_CLASSES = frozenset({"onebox", "lightbox-wrapper"})
_UNSEEN_CLASSES = _PREVIEW_CLASSES | {"gmail_signature", "moz-signature", "signature", "poll"}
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
    blocks: tuple[Block, ...] = ()  # all that was written; none if `text` is all

    @property
    def whole(self) -> tuple[Block, ...]:
        return self.blocks or (Block(PROSE, self.text),)


def from_html(markup: str) -> Cleaned:
    """The visible text of HTML, a line to a block."""
    seen: set[str] = set()
    pieces = list(_html_pieces(markup, seen))
    text = _tidy("".join(piece.text for piece in pieces if piece.kind == PROSE))
    had_code = bool(seen & {CODE, "inline code"})
    had_link = "link" in seen or bool(URL.search(text))
    return Cleaned(text, QUOTE in seen, had_code, had_link, joined(pieces))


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


def with_links(cleaned: Cleaned, links: Iterable[tuple[str, str]]) -> Cleaned:
    """For markup whose links were reduced to their words before it was cleaned."""
    found = Block(PROSE, "", tuple(link for link in links if URL.match(link[1])))
    return replace(cleaned, blocks=joined([*cleaned.whole, found]))


def joined(pieces: Iterable[Block], separator: str = "") -> tuple[Block, ...]:
    """A block for each run of one kind, without the empty ones. Code keeps its spacing."""
    blocks = []
    for kind, run in groupby(pieces, attrgetter("kind")):
        own = list(run)
        text = separator.join(piece.text for piece in own)
        text = text.rstrip().lstrip("\r\n") if kind == CODE else _tidy(text)
        links = tuple(link for piece in own for link in piece.links)
        if text or links:
            blocks.append(Block(kind, text, links))
    return tuple(blocks)


def _html_pieces(markup: str, seen: set[str]) -> Iterator[Block]:
    """In reading order. `seen` gains the role of each element that stands in the prose."""
    from selectolax.lexbor import LexborHTMLParser

    for piece in _pieces(markup, _HTML_PIECE_CHARS, "<"):
        # Each node with the kind of text around it, and whether its line breaks count.
        pending: list[tuple[LexborNode | None, str, bool]] = [
            (LexborHTMLParser(piece).body, PROSE, False)
        ]
        while pending:
            node, kind, is_verbatim = pending.pop()
            if node is None:  # the end of a block
                yield Block(kind, "\n")
            elif node.tag == "-text":
                text = node.text_content or ""
                yield Block(kind, text if is_verbatim else text.replace("\n", " "))
            else:
                role = _role(node)
                if node.tag in _BLOCK_TAGS:
                    yield Block(kind, "\n")
                    pending.append((None, kind, False))
                if kind == PROSE:
                    seen.add(role)
                    kind = role if role in (QUOTE, CODE) else kind
                if link := _link(node, role):
                    yield Block(kind, "", (link,))
                if role != "unseen":
                    children = reversed(list(node.iter(include_text=True)))
                    pending += [(child, kind, is_verbatim or role == CODE) for child in children]


def _link(node: "LexborNode", role: str) -> tuple[str, str] | None:
    """The words and address of a link. A picture or a preview has only an address."""
    words, address = "", None
    if role == "link":
        words, address = " ".join(node.text().split()), node.attributes.get("href")
    elif node.tag == "img" and "emoji" not in _classes(node):
        address = node.attributes.get("src")
    elif role == "unseen" and node.is_element_node and _PREVIEW_CLASSES & _classes(node):
        anchor = node.css_first("a")
        address = anchor.attributes.get("href") if anchor else None
    return (words, "".join(address.split())) if address and URL.match(address) else None


def _classes(node: "LexborNode") -> set[str]:
    return set((node.attributes.get("class") or "").split())


def _role(node: "LexborNode") -> str:
    tag = node.tag or "-"
    if tag in _UNSEEN_TAGS or tag.startswith(("-", "_", "!")):
        return "unseen"
    classes = _classes(node)
    if tag == "blockquote" or not _QUOTE_CLASSES.isdisjoint(classes):
        return QUOTE
    if not _UNSEEN_CLASSES.isdisjoint(classes):
        return "unseen"
    if tag == "code":
        return "inline code" if len(node.text()) <= _INLINE_CODE_CHARS else CODE
    if tag == "a" and "mention" not in classes and "anchor" not in classes:
        return "link"
    return CODE if tag == "pre" else "text"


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
