"""What the readers of threads share."""

import math
import sqlite3
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any

from suggestmine.readers.core.log import DELETED, NO_TEXT, ONLY_QUOTES
from suggestmine.readers.core.source import Source
from suggestmine.records import PROSE, Block, Passage, Placement, Record
from suggestmine.text.markup import Cleaned

_REMOVED = frozenset({"[deleted]", "[removed]", "[ Removed by Reddit ]", "[deleted by user]"})


def make_post(
    source: Source,
    post_id: str,
    bodies: Mapping[str, Cleaned],
    placement: Placement,
    *,
    deleted: bool = False,
    **about: Any,
) -> Record:
    """A post's record. One with nothing to mine is counted, and stays for its replies' sake."""
    texts = {field: body.text for field, body in bodies.items()}
    if placement.opens and placement.title:
        texts = {"title": placement.title} | texts
    passages = tuple(
        Passage(field, text)
        for field, text in texts.items()
        if not deleted and text.strip() and text.strip() not in _REMOVED
    )
    placement = replace(
        placement,
        had_quote=any(body.had_quote for body in bodies.values()),
        had_code=any(body.had_code for body in bodies.values()),
        had_link=any(body.had_link for body in bodies.values()),
    )
    if not passages:
        if deleted or any(text.strip() for text in texts.values()):
            source.log.skip(DELETED)
        else:
            source.log.skip(ONLY_QUOTES if placement.had_quote or placement.had_code else NO_TEXT)
    blocks = () if deleted else _whole(bodies)
    return Record(source.name, post_id, passages, placement=placement, blocks=blocks, **about)


def _whole(bodies: Mapping[str, Cleaned]) -> tuple[Block, ...]:
    """Nothing, where the passages say it all."""
    blocks = [block for body in bodies.values() for block in body.whole]
    return tuple(blocks) if any(block.kind != PROSE or block.links for block in blocks) else ()


def scratch_database(schema: str) -> sqlite3.Connection:
    """An index that spills to disk and vanishes when dropped, for joins of any size."""
    # A generator may be resumed on another thread, though never on two at once.
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(schema)
    return database


class ThreadStarts:
    """Finds the opening post of each thread in a table whose rows come in any order."""

    @cached_property
    def _database(self) -> sqlite3.Connection:
        return scratch_database(
            "CREATE TABLE posts (thread TEXT, replies INTEGER, time REAL, row INTEGER);"
            "CREATE INDEX by_start ON posts (thread, replies, time, row);"
            "CREATE TABLE untimed (thread TEXT PRIMARY KEY) WITHOUT ROWID"
        )

    def add(self, thread_id: str, row: int, time: datetime | None, reply_to: str | None) -> None:
        """Note a post. Forums write 0 for "replies to nothing", so that may open a thread."""
        replies = 0 if reply_to is None else 1 if reply_to in ("0", thread_id) else 2
        seconds = time.timestamp() if time else math.inf
        self._database.execute(
            "INSERT INTO posts VALUES (?, ?, ?, ?)", (thread_id, replies, seconds, row)
        )
        if time is None:
            self._database.execute("INSERT OR IGNORE INTO untimed VALUES (?)", (thread_id,))

    def of(self, thread_id: str) -> tuple[int | None, bool]:
        """The row of the earliest post that replies to none, and whether all posts have times."""
        row, timed = self._database.execute(
            "SELECT (SELECT row FROM posts WHERE thread = :id AND replies < 2"
            "        ORDER BY replies, time, row LIMIT 1),"
            "       NOT EXISTS (SELECT 1 FROM untimed WHERE thread = :id)",
            {"id": thread_id},
        ).fetchone()
        return row, bool(timed)
