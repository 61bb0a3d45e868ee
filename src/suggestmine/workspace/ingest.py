"""Add an export's records to a workspace, recognising those that it already holds."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass, replace
from itertools import count, groupby
from operator import attrgetter
from typing import Any

from suggestmine.records import Passage, Placement, Record
from suggestmine.suggestions.kinds import OPENING_POST_CONTEXT, REPLY_CONTEXT
from suggestmine.text.normalise import encodable, short_hash
from suggestmine.workspace.edits import find_edits
from suggestmine.workspace.store import timestamp
from suggestmine.workspace.thread_names import ThreadNames

_PLACEMENT = tuple(field.name for field in fields(Placement))
_DETAILS = ("source", "record_id", "author", "time", "rating", "link", "segments", *_PLACEMENT)
# The second way finds a row with no id whose author or time is now read differently.
_TWIN = """
    SELECT record, source, file FROM records LEFT JOIN seen USING (record)
    WHERE identity = :identity AND text_digest = :text_digest AND coalesce(author = :author, 1)
        OR source = :source AND record_id = :record_id AND thread_id IS :thread_id
            AND text_digest = :text_digest AND file IS NULL AND NOT :has_own_id
    ORDER BY identity = :identity DESC"""


@dataclass
class Intake:
    """What became of the records that have text."""

    new: int = 0
    changed: int = 0
    unchanged: int = 0
    repeated: int = 0  # met again in the same run, or older than the version that is held


def ingest(db: sqlite3.Connection, records: Iterable[Record], run: int) -> Intake:
    """The temporary table `seen` lists the records that were read, until the next call."""
    intake, threads = Intake(), ThreadNames(db)
    db.execute("DROP TABLE IF EXISTS temp.seen")
    db.execute("CREATE TEMP TABLE seen (record INTEGER PRIMARY KEY, file INTEGER)")
    db.execute("CREATE TEMP TABLE IF NOT EXISTS copies (content TEXT PRIMARY KEY, copies INTEGER)")
    by_source = groupby(map(storable, records), key=attrgetter("source"))
    for number, (source, rows) in enumerate(by_source):
        file = _FileIntake(db, run, number, intake, threads)
        for record in rows:
            file.add(record)
        file.index_words()
        file.apply_edits(source)
    return intake


def has_text(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM passages").fetchone())


def count_foreign_seen(db: sqlite3.Connection) -> int:
    query = "SELECT count(*) FROM records JOIN seen USING (record) WHERE is_foreign"
    return db.execute(query).fetchone()[0]


class _FileIntake:
    def __init__(
        self, db: sqlite3.Connection, run: int, file: int, intake: Intake, threads: ThreadNames
    ) -> None:
        self._db, self._run, self._file, self._intake = db, run, file, intake
        self._threads = threads
        self._agreements: Counter[str] = Counter()
        (self._first_key,) = db.execute("SELECT ifnull(max(record), 0) + 1 FROM records").fetchone()
        (self._indexed,) = db.execute("SELECT ifnull(max(passage), 0) FROM passages").fetchone()
        db.execute("DELETE FROM copies")

    def add(self, record: Record) -> None:
        text_digest = short_hash(*sorted(passage.text for passage in record.passages))
        row = _details(record) | {"text_digest": text_digest}
        if record.placement:
            row["thread_id"] = self._threads.of(record, record.placement, text_digest)
        row["identity"] = self._identity(record, row)
        twin = self._db.execute(_TWIN, row | {"has_own_id": record.has_own_id}).fetchone()
        has_text = bool(record.passages)
        if twin:
            key = twin["record"]
            self._agreements[twin["source"]] += 1
            self._intake.unchanged += has_text and twin["file"] is None
            self._intake.repeated += has_text and twin["file"] is not None
            changes = ", ".join(f"{name} = :{name}" for name in row)
            self._db.execute(
                f"UPDATE records SET {changes} WHERE record = :key", row | {"key": key}
            )
        else:
            key = self._insert(record, row | {"first_run": self._run})
            self._intake.new += has_text
        self._db.execute("INSERT OR REPLACE INTO seen VALUES (?, ?)", (key, self._file))

    def index_words(self) -> None:
        """Before any passage is deleted, since a deletion takes its words out of the index."""
        self._db.execute(
            "INSERT INTO passage_words (rowid, text)"
            " SELECT passage, text FROM passages WHERE passage > ?",
            (self._indexed,),
        )

    def apply_edits(self, source: str) -> None:
        """An edit takes over the earlier record's uid, and with it the user's corrections."""
        db, intake = self._db, self._intake
        for edit in find_edits(db, source, self._file, self._first_key, self._agreements):
            intake.new -= edit["has_text"]
            if edit["is_from_this_run"] or edit["is_older"]:
                intake.repeated += edit["has_text"]
            else:
                intake.changed += edit["has_text"]
            # An earlier export, mined late, must not undo an edit.
            gone = edit["new" if edit["is_older"] else "old"]
            db.execute("DELETE FROM seen WHERE record = ?", (gone,))
            delete = "DELETE FROM records WHERE record = ? RETURNING uid, first_run"
            inherited = db.execute(delete, (gone,)).fetchone()
            if not edit["is_older"]:
                update = "UPDATE records SET uid = ?, first_run = ? WHERE record = ?"
                db.execute(update, (*inherited, edit["new"]))

    def _identity(self, record: Record, row: dict[str, Any]) -> str:
        if record.has_own_id:
            return short_hash(row["thread_id"], record.id)
        # With no id, a record is what it says. Equal rows of one file are still separate people.
        content = short_hash(row["text_digest"], row["thread_id"], record.author, row["time"])
        (copies,) = self._db.execute(
            "INSERT INTO copies VALUES (?, 1) ON CONFLICT DO UPDATE SET copies = copies + 1"
            " RETURNING copies",
            (content,),
        ).fetchone()
        return short_hash(content, copies)

    def _insert(self, record: Record, row: dict[str, Any]) -> int:
        insert = (
            f"INSERT INTO records (uid, {', '.join(row)}) VALUES (?{', ?' * len(row)})"
            " ON CONFLICT (uid) DO NOTHING"
        )
        uids = (short_hash(row["identity"], row["text_digest"], number) for number in count())
        attempts = (self._db.execute(insert, (uid, *row.values())) for uid in uids)
        key = next(attempt.lastrowid or 0 for attempt in attempts if attempt.rowcount)
        self._db.executemany(
            "INSERT INTO passages (record, field, question, context, text) VALUES (?, ?, ?, ?, ?)",
            [(key, p.field, p.question, context_of(record, p), p.text) for p in record.passages],
        )
        return key


def context_of(record: Record, passage: Passage) -> str | None:
    if record.placement is None:
        return passage.question
    return OPENING_POST_CONTEXT if record.placement.opens else REPLY_CONTEXT


def storable(value: Any) -> Any:
    """The value with every string in it made `encodable`."""
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, tuple):
        return tuple(map(storable, value))
    if is_dataclass(value) and not isinstance(value, type):
        parts = {name: getattr(value, name) for name in value.__dataclass_fields__}
        mended = {name: storable(part) for name, part in parts.items() if part}
        return value if mended.items() <= parts.items() else replace(value, **mended)
    return value


def _details(record: Record) -> dict[str, Any]:
    values = (
        record.source,
        record.id,
        record.author,
        timestamp(record.time),
        record.rating,
        record.link,
        storable(json.dumps(dict(record.segments), ensure_ascii=False)),
        *(getattr(record.placement, name, None) for name in _PLACEMENT),
    )
    return dict(zip(_DETAILS, values, strict=True))
