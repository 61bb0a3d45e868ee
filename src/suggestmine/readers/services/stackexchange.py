"""A Stack Exchange site's dump: Posts.xml, joined with Comments.xml."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import BROKEN, CUT_OFF, NOT_A_POST
from suggestmine.readers.core.posts import make_post, scratch_database
from suggestmine.readers.core.read_options import ReadOptions
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_author, as_votes, segments_of
from suggestmine.records import Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import from_html, from_markdown

_QUESTION, _ANSWER = "1", "2"
_COMMUNITY = "-1"  # the site's own account
_SITE = re.compile(r"(?:[\w-]+\.)+(?:com|net)")
_PLANTED = ("1000000001", "1000000010")  # made-up posts, with which recent dumps are watermarked
_ROOT = re.compile(r"<(posts|comments)[\s/>]", re.IGNORECASE)
_ROW_START = re.compile(r"<row(?=\s)")
_ATTRIBUTES = re.compile(r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))++(?=\s*/?>)""")
# Dumps refer to control characters that XML forbids.
_FORBIDDEN = re.compile(r"&#x0*(?:[0-8BCEF]|1[\dA-F]|FFF[EF]);", re.IGNORECASE)


def recognises(source: Source) -> bool:
    """Whether the XML is a dump's posts or comments."""
    return _ROOT.search(source.head) is not None


def read(sources: list[Source]) -> Iterator[Record]:
    """One site's questions, answers and comments. A comment's id starts with "c"."""
    roots = {source: _root(source) for source in sources}
    schema = "CREATE TABLE posts (id TEXT PRIMARY KEY, thread TEXT, accepted TEXT) WITHOUT ROWID"
    with closing(scratch_database(schema)) as index:
        # An answer may be older than the question that it was merged into, so index first.
        for source in (source for source in sources if roots[source] == "posts"):
            index.executemany(
                "INSERT OR REPLACE INTO posts VALUES (?, ?, ?)",
                (
                    (row["Id"], row.get("ParentId", row["Id"]), row.get("AcceptedAnswerId"))
                    for _, row in _rows(source.silent())
                ),
            )
        if "posts" not in roots.values():
            sources[0].warn("without Posts.xml, comments are grouped by post. Pass both files.")
        for source in sorted(sources, key=lambda source: roots[source] != "posts"):
            yield from (_posts if roots[source] == "posts" else _comments)(source, index)


def _root(source: Source) -> str:
    if "<!ENTITY" in source.head:
        raise source.error(
            "declares XML entities, which no dump does, and the limit is none. Remove its DOCTYPE."
        )
    if root := _ROOT.search(source.head):
        return root[1].lower()
    raise source.error("is not a Stack Exchange Posts.xml or Comments.xml. Leave out --format.")


def _options(source: Source) -> ReadOptions:
    """A dump unpacks into a folder that is named after its site."""
    folder = source.path.resolve().parent.name
    if source.options.address or not _SITE.fullmatch(folder):
        return source.options
    return replace(source.options, address=f"https://{folder}")


def _posts(source: Source, index: sqlite3.Connection) -> Iterator[Record]:
    source.detect("stackexchange", "title", "Body")
    page = _options(source).page
    for _, row in _rows(source):
        kind = row.get("PostTypeId")
        if kind not in (_QUESTION, _ANSWER) or row["Id"] in _PLANTED:
            source.log.skip(NOT_A_POST)
            continue
        parent = row.get("ParentId") if kind == _ANSWER else None
        accepted = index.execute("SELECT accepted FROM posts WHERE id = ?", (parent,)).fetchone()
        yield make_post(
            source,
            row["Id"],
            {"Body": from_html(row.get("Body", ""))},
            Placement(
                parent or row["Id"],
                title=row.get("Title"),
                opens=kind == _QUESTION,
                reply_to=parent,
                accepted=accepted == (row["Id"],),
                votes=as_votes(row.get("Score")),
                is_comment=False,
                is_closed="ClosedDate" in row if kind == _QUESTION else None,
                is_bot=row.get("OwnerUserId") == _COMMUNITY,
            ),
            link=page(f"{'a' if parent else 'q'}/{row['Id']}"),
            deleted="DeletionDate" in row,
            author=as_author(row.get("OwnerUserId") or row.get("OwnerDisplayName")),
            time=parse_time(row.get("CreationDate")),
            segments=segments_of(tags=", ".join(re.findall(r"[^<>|]+", row.get("Tags", "")))),
        )


def _comments(source: Source, index: sqlite3.Connection) -> Iterator[Record]:
    source.detect("stackexchange", "Text")
    page = _options(source).page
    for line, row in _rows(source):
        if (parent := row.get("PostId")) is None:
            source.fault(line, "a comment has no PostId", BROKEN)
            continue
        thread = index.execute("SELECT thread FROM posts WHERE id = ?", (parent,)).fetchone()
        # Comments have inline Markdown only, so a leading ">" or "#" is just a character.
        text = re.sub(r"^\s*([>#])", r"\\\1", row.get("Text", "").strip())
        yield make_post(
            source,
            f"c{row['Id']}",
            {"Text": from_markdown(text)},
            Placement(
                thread[0] if thread else parent,
                reply_to=parent,
                votes=as_votes(row.get("Score")),
                is_comment=True,
                is_bot=row.get("UserId") == _COMMUNITY,
            ),
            link=page(f"posts/comments/{row['Id']}"),
            author=as_author(row.get("UserId") or row.get("UserDisplayName")),
            time=parse_time(row.get("CreationDate")),
        )


def _rows(source: Source) -> Iterator[tuple[int, dict[str, str]]]:
    """Each <row> is parsed by itself: a broken one spoils no other, and no DTD is ever read."""
    for line, piece, is_last in _pieces(source):
        if (row := _parse_row(piece)) is not None:
            yield line, row
            if is_last and "</" not in piece:
                source.fault(line, "the file is cut off after this row", None)
        elif is_last and "</" not in piece:
            source.fault(line, "the last row is cut off", CUT_OFF)
        else:
            source.fault(line, "not a valid <row> with an Id", BROKEN)


def _parse_row(piece: str) -> dict[str, str] | None:
    if not (attributes := _ATTRIBUTES.match(piece)):
        return None
    try:
        row = ElementTree.fromstring(f"<row{_FORBIDDEN.sub(' ', attributes[0])}/>").attrib
    except ElementTree.ParseError:
        return None
    return row if "Id" in row else None


def _pieces(source: Source) -> Iterator[tuple[int, str, bool]]:
    """What follows each "<row", which can't occur inside an attribute."""
    rest, line, started = "", 1, False
    for block in source.blocks():
        *pieces, rest = _ROW_START.split(rest + block)
        for piece in pieces:
            if started:
                yield line, piece, False
            line, started = line + piece.count("\n"), True
        if len(rest) > limits.MAX_RECORD_CHARS:
            raise limits.record_too_long(source.name, line)
    if started:
        yield line, rest, True
