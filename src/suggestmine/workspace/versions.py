"""Keep a record's columns and text in step with its sightings, and keep the texts that it had."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

from suggestmine.workspace.staging import PLACEMENT, compact_json

_LASTING = ("author", "time", "rating", "link")
_POST = ("thread_id", "whole", *PLACEMENT)
# An export that lacks a column takes nothing away.
_UPDATE = f"""
    UPDATE records SET source = :source, record_id = :record_id, segments = :segments,
        {", ".join(f"{name} = coalesce(:{name}, {name})" for name in _LASTING)},
        {", ".join(f"{name} = iif(:thread_id IS NULL, {name}, :{name})" for name in _POST)}
    WHERE record = :record"""


def update_columns(db: sqlite3.Connection, record: int, row: sqlite3.Row) -> None:
    db.execute(_UPDATE, _columns(row) | {"record": record})


def replace_text(db: sqlite3.Connection, record: int, text_digest: str, passages: str) -> None:
    """The record keeps its uid, and with it the user's corrections. It waits to be scored."""
    db.execute(
        "UPDATE sightings SET passages = iif(text_digest = ?, NULL, coalesce(passages, ?))"
        " WHERE record = ?",
        (text_digest, current_passages(db, record), record),
    )
    db.execute(
        "UPDATE records SET text_digest = ?, scored_by = NULL, is_foreign = 0, language = NULL"
        " WHERE record = ?",
        (text_digest, record),
    )
    db.execute("DELETE FROM post_acts WHERE record = ?", (record,))
    db.execute("DELETE FROM passages WHERE record = ?", (record,))
    insert_passages(db, [(record, passages)])
    index_words(db, record, record)


def index_words(db: sqlite3.Connection, first: int, last: int) -> None:
    """Of a range of records, since each statement flushes the search index."""
    db.execute(
        "INSERT INTO passage_words (rowid, text)"
        " SELECT passage, text FROM passages WHERE record BETWEEN ? AND ?",
        (first, last),
    )


def rebuild(db: sqlite3.Connection, record: int) -> None:
    """Make a record what its sightings say, after it has lost some."""
    sightings = db.execute(
        "SELECT s.*, source FROM sightings AS s JOIN readings USING (reading) WHERE record = ?"
        " ORDER BY passages IS NULL, iif(passages IS NULL, NULL, time), reading",
        (record,),
    ).fetchall()
    blank = ", ".join(f"{name} = NULL" for name in (*_LASTING, *_POST))
    db.execute(f"UPDATE records SET {blank} WHERE record = ?", (record,))
    for sighting in sightings:
        update_columns(db, record, sighting)
    if (latest := sightings[-1])["passages"]:
        replace_text(db, record, latest["text_digest"], latest["passages"])


def current_passages(db: sqlite3.Connection, record: int) -> str:
    """As JSON, in the form that `staged` and `sightings` hold them."""
    query = "SELECT field, question, context, text FROM passages WHERE record = ? ORDER BY passage"
    return json.dumps([tuple(row) for row in db.execute(query, (record,))], ensure_ascii=False)


def insert_passages(db: sqlite3.Connection, records: Iterable[tuple[int, str]]) -> None:
    """Each is a record's key, and its passages as JSON."""
    db.executemany(
        "INSERT INTO passages (record, field, question, context, text) VALUES (?, ?, ?, ?, ?)",
        ((record, *passage) for record, passages in records for passage in json.loads(passages)),
    )


def _columns(row: sqlite3.Row) -> dict[str, Any]:
    details = dict.fromkeys(_POST) | json.loads(row["details"])
    own = {name: row[name] for name in ("source", "record_id", "author", "time", "thread_id")}
    return details | own | {"segments": compact_json(details["segments"])}
