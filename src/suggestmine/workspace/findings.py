"""A workspace's findings and their records as they may be shown: corrected, and anonymised."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from suggestmine.text.language import UNDETERMINED
from suggestmine.workspace.privacy import Privacy

NO_KIND = "suggestion"  # what a pack with no kinds finds


# These are made by the hundred thousand, and a frozen one takes four times as long.
@dataclass(slots=True)
class Origin:
    """A record that was mined, whether or not anything was found in it."""

    key: int
    source: str
    record_id: str
    person: int  # the same for all of an author's records
    author: str | None
    time: str | None
    rating: float | None
    link: str | None
    segments: dict[str, str]
    thread_id: str | None  # as stored, not anonymised
    first_run: int
    language: str | None  # None if it has no letters, or only an earlier version has mined it


@dataclass(slots=True)
class Field:
    """A passage that holds at least one finding."""

    key: int
    name: str
    question: str | None
    text: str
    is_masked: bool


@dataclass(slots=True)
class Finding:
    suggestion_id: str
    origin: Origin
    field: Field
    start: int
    end: int
    text: str
    kind: str | None
    score: float
    domain: str
    group_id: str
    act: str | None
    is_corrected: bool
    attention: list[list[float]] | None  # [start, end, weight] for each word of `text`


def load_origins_of(
    db: sqlite3.Connection, ids: Collection[str], privacy: Privacy
) -> dict[int, Origin]:
    """Of these findings. Their people are numbered among themselves."""
    wanted = _among("suggestion_id", ids)
    query = f"SELECT record FROM sentences JOIN passages USING (passage) WHERE {wanted}"
    records = {record for (record,) in db.execute(query, _values(ids))}
    return load_origins(db, privacy, records)


def load_origins(
    db: sqlite3.Connection, privacy: Privacy, records: Collection[int] | None = None
) -> dict[int, Origin]:
    rows = db.execute(
        "SELECT record, uid, source, record_id, author, time, rating, link, segments, thread_id,"
        f" first_run, nullif(language, '{UNDETERMINED}') FROM records"
        " WHERE NOT is_foreign AND record IN (SELECT record FROM passages)"
        f" AND {_among('record', records)} ORDER BY record",
        _values(records),
    )
    parse, mask = cache(json.loads), cache(privacy.text)  # most values repeat
    people: dict[str | int, int] = {}
    origins = {}
    for key, uid, source, record_id, author, time, rating, link, stored, *rest in rows:
        origins[key] = Origin(
            key,
            mask(source),
            privacy.identifier(record_id, author, uid),
            people.setdefault(key if author is None else author, len(people)),
            privacy.author(author),
            time,
            rating,
            privacy.link(link, author),
            privacy.segments(parse(stored)),
            *rest,
        )
    return origins


def load_findings(
    db: sqlite3.Connection,
    origins: dict[int, Origin],
    privacy: Privacy,
    ids: Collection[str] | None = None,
) -> list[Finding]:
    """In the order of the exports."""
    rows = db.execute(
        f"""SELECT f.suggestion_id, f.record, f.passage, f.start, f.end, f.kind, f.score, f.domain,
            f.group_id, coalesce(c.value, nullif(a.act, '')), f.is_corrected, attention.words
        FROM findings AS f
        JOIN records AS r USING (record)
        LEFT JOIN post_acts AS a USING (record)
        LEFT JOIN corrected AS c ON c.subject = 'act' AND c.target = r.uid
        LEFT JOIN attention USING (suggestion_id)
        WHERE NOT r.is_foreign AND {_among("f.suggestion_id", ids)}
        ORDER BY f.record, f.passage, f.start""",
        _values(ids),
    ).fetchall()
    fields = _load_fields(db, {row["passage"] for row in rows}, privacy)
    return [_finding(row, origins[row["record"]], fields[row["passage"]]) for row in rows]


def _among(column: str, wanted: Collection[object] | None) -> str:
    return "TRUE" if wanted is None else f"{column} IN (SELECT value FROM json_each(?))"


def _values(wanted: Collection[object] | None) -> list[str]:
    return [] if wanted is None else [json.dumps(list(wanted))]


def _finding(row: sqlite3.Row, origin: Origin, field: Field) -> Finding:
    suggestion_id, _, _, start, end, kind, score, domain, group_id, act, corrected, words = row
    return Finding(
        suggestion_id,
        origin,
        field,
        start,
        end,
        field.text[start:end],  # from the masked passage: an address may straddle two sentences
        kind,
        score,
        domain,
        group_id,
        act,
        bool(corrected),
        json.loads(words) if words else None,
    )


def _load_fields(db: sqlite3.Connection, keys: set[int], privacy: Privacy) -> dict[int, Field]:
    rows = db.execute(
        "SELECT passage, field, question, text FROM passages"
        " WHERE passage IN (SELECT value FROM json_each(?))",
        (json.dumps(list(keys)),),
    )
    mask = cache(privacy.text)
    fields = {}
    for key, name, question, text in rows:
        shown = privacy.text(text)
        fields[key] = Field(key, mask(name), question and mask(question), shown, shown != text)
    return fields
