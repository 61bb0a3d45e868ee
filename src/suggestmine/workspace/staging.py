"""Set a run's records aside on disk, since a file's rows are matched only once all are read."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any

from suggestmine.records import Passage, Placement, Record
from suggestmine.suggestions.kinds import OPENING_POST_CONTEXT, REPLY_CONTEXT
from suggestmine.text.normalise import encodable, short_hash
from suggestmine.workspace.store import timestamp
from suggestmine.workspace.whole_posts import pack

PLACEMENT = tuple(field.name for field in fields(Placement) if field.name != "thread_id")

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)
_STAGED = """
    CREATE TEMP TABLE staged (
        position INTEGER PRIMARY KEY, source TEXT, record_id TEXT, author TEXT, time TEXT,
        thread_id TEXT, text_digest TEXT, details TEXT, passages TEXT, has_own_id INTEGER,
        chars INTEGER, copy_of TEXT UNIQUE
    )"""


def stage(db: sqlite3.Connection, records: Iterable[Record]) -> Counter[str]:
    """Fill the table `staged`. Returns how many rows with text each source gave a second time."""
    db.execute("DROP TABLE IF EXISTS temp.staged")
    db.execute(_STAGED)
    db.execute("CREATE INDEX temp.staged_by_source ON staged (source)")
    copies: Counter[str] = Counter()
    insert = f"INSERT OR IGNORE INTO staged VALUES (NULL{', ?' * 11})"
    for record in records:
        if not db.execute(insert, _staged_row(record)).rowcount and record.passages:
            copies[encodable(record.source)] += 1
    return copies


def context_of(record: Record, passage: Passage) -> str | None:
    if record.placement is None:
        return passage.question
    return OPENING_POST_CONTEXT if record.placement.opens else REPLY_CONTEXT


def storable(value: Any) -> Any:
    """The value with every string in it made `encodable`."""
    if not value:
        return value
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, tuple):
        return tuple(map(storable, value))
    if is_dataclass(value) and not isinstance(value, type):
        parts = {name: getattr(value, name) for name in value.__dataclass_fields__}
        mended = {name: storable(part) for name, part in parts.items() if part}
        return value if mended.items() <= parts.items() else replace(value, **mended)
    return value


def _staged_row(record: Record) -> tuple[object, ...]:
    place, passages = storable(record.placement), record.passages
    source, record_id = encodable(record.source), encodable(record.id)
    author = record.author and encodable(record.author)
    time, thread_id = timestamp(record.time), place and place.thread_id
    texts = sorted([encodable(passage.text) for passage in passages])
    text_digest = short_hash(*texts)
    details = {"rating": record.rating, "link": record.link, "segments": dict(record.segments)}
    if place:
        details |= {name: getattr(place, name) for name in PLACEMENT}
        details |= {"whole": pack(storable(record.blocks)), "account": record.account}
    # Equal rows of one file are separate people, unless they have one id as well.
    questions = [passage.question for passage in passages]
    writing = (source, thread_id, record_id, author, time, text_digest, questions)
    return (
        source,
        record_id,
        author,
        time,
        thread_id,
        text_digest,
        compact_json(details),
        compact_json([(p.field, p.question, context_of(record, p), p.text) for p in passages]),
        record.has_own_id,
        sum(map(len, texts)),
        short_hash(*writing) if record.has_own_id else None,
    )


def compact_json(value: object) -> str:
    return encodable(_ENCODER.encode(value))
