"""Search whose results respect the workspace's `anonymise` setting."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import replace

from suggestmine.text.normalise import words
from suggestmine.text.scripts import JOINED_RUN
from suggestmine.workspace.privacy import MASK, Privacy, privacy_of
from suggestmine.workspace.search import Hit, search_workspace
from suggestmine.workspace.similar_hits import Ranked, similar_hits
from suggestmine.workspace.whole_posts import own_part, shown_blocks, text_of, unpack


def search_privately(
    db: sqlite3.Connection,
    query: str,
    kind: str | None,
    act: str | None,
    limit: int,
    privacy: Privacy | None = None,
) -> list[Hit]:
    """As `search_workspace`, with the same masks and stand-in ids as the exported files."""
    hits, privacy = search_workspace(db, query, kind, act, limit), privacy or privacy_of(db)
    # Searching for an address must not tell which text holds it.
    return [
        shown
        for hit, shown in zip(hits, _masked(db, hits, privacy), strict=True)
        if (set(words(hit.text)) - set(words(shown.text))).isdisjoint(words(query))
        and all(run in shown.text or run not in hit.text for run in JOINED_RUN.findall(query))
    ]


def rank_privately(
    db: sqlite3.Connection,
    rank: Callable[[str], Ranked],
    query: str,
    kind: str | None,
    act: str | None,
    limit: int,
    privacy: Privacy | None = None,
) -> list[Hit]:
    """The same for `similar_hits`. Its entries were made from masked text."""
    privacy = privacy or privacy_of(db)
    query = privacy.text(query).replace(MASK, "")
    hits = similar_hits(db, rank(query) if words(query) else (), kind, act, limit)
    return _masked(db, hits, privacy)


def _masked(db: sqlite3.Connection, hits: list[Hit], privacy: Privacy) -> list[Hit]:
    if not privacy.is_on:
        return hits
    rows = db.execute(
        "SELECT source, record_id, thread_id, author, uid, whole FROM records"
        " WHERE record_id IN (SELECT value FROM json_each(?))",
        (json.dumps([name for hit in hits for name in (hit.record_id, hit.solution_post_id)]),),
    ).fetchall()
    records = {(row["source"], row["record_id"], row["thread_id"]): row for row in rows}
    posts = {(row["record_id"], row["thread_id"]): row for row in rows}

    def thread_name(thread_id: str) -> str:
        opener = db.execute(
            "SELECT author, uid FROM records WHERE thread_id = ?"
            " ORDER BY opens DESC, position, time, record",
            (thread_id,),
        ).fetchone()
        return privacy.identifier(thread_id, *opener)

    def masked(hit: Hit) -> Hit:
        row = records[hit.source, hit.record_id, hit.thread_id]
        solution = posts.get((hit.solution_post_id, hit.thread_id))
        return replace(
            hit,
            text=_text(hit.text, row, privacy),
            source=privacy.text(hit.source),
            record_id=_name(row, privacy),
            link=privacy.link(hit.link, row["author"]),
            thread_id=hit.thread_id and thread_name(hit.thread_id),
            title=hit.title and privacy.text(hit.title),
            solution=solution and hit.solution and _text(hit.solution, solution, privacy),
            solution_post_id=solution and _name(solution, privacy),
        )

    return list(map(masked, hits))


def _name(row: sqlite3.Row, privacy: Privacy) -> str:
    return privacy.identifier(row["record_id"], row["author"], row["uid"])


def _text(text: str, row: sqlite3.Row, privacy: Privacy) -> str:
    """A whole post loses its quotes and telling links, as it does on the page."""
    whole = row["whole"]
    if whole and text in (text_of(unpack(whole)), text_of(unpack(own_part(whole)))):
        return text_of(shown_blocks(whole, privacy, row["author"]))
    return privacy.text(text)
