"""Search whose results respect the workspace's `anonymise` setting."""

import json
import sqlite3
from dataclasses import replace

from suggestmine.text.normalise import words
from suggestmine.workspace.privacy import privacy_of
from suggestmine.workspace.search import Hit, search_workspace


def search_privately(
    db: sqlite3.Connection, query: str, kind: str | None, act: str | None, limit: int
) -> list[Hit]:
    """As `search_workspace`, with the same masks and stand-in ids as the exported files."""
    hits, privacy = search_workspace(db, query, kind, act, limit), privacy_of(db)
    if not privacy.is_on:
        return hits
    rows = db.execute(
        "SELECT source, record_id, thread_id, author, uid FROM records"
        " WHERE record_id IN (SELECT value FROM json_each(?))",
        (json.dumps([hit.record_id for hit in hits]),),
    )
    writers = {tuple(row[:3]): row[3:] for row in rows}

    def thread_name(thread_id: str) -> str:
        opener = db.execute(
            "SELECT author, uid FROM records WHERE thread_id = ?"
            " ORDER BY opens DESC, position, time, record",
            (thread_id,),
        ).fetchone()
        return privacy.identifier(thread_id, *opener)

    def masked(hit: Hit) -> Hit:
        author, uid = writers[hit.source, hit.record_id, hit.thread_id]
        return replace(
            hit,
            text=privacy.text(hit.text),
            source=privacy.text(hit.source),
            record_id=privacy.identifier(hit.record_id, author, uid),
            link=privacy.link(hit.link, author),
            thread_id=hit.thread_id and thread_name(hit.thread_id),
            title=hit.title and privacy.text(hit.title),
        )

    def rests_on_mask(hit: Hit) -> bool:
        """Searching for an address must not tell which text holds it."""
        hidden = set(words(hit.text)) - set(words(privacy.text(hit.text)))
        return not hidden.isdisjoint(words(query))

    return [masked(hit) for hit in hits if not rests_on_mask(hit)]
