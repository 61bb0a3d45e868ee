"""What was mined: each file's readings, and the rows that they mined and skipped."""

import json
import sqlite3
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from suggestmine.identity.coverage import covering
from suggestmine.identity.rows import Export
from suggestmine.workspace.runs import detections

FOREIGN = "in a language that the pack doesn't know"
REPEATED = "repeat or earlier version of another record"
REMOVED = "removed on request"

_RECORDS = """
    SELECT readings.source, is_foreign, count(DISTINCT record)
    FROM sightings JOIN readings USING (reading) JOIN records USING (record)
    WHERE record IN (SELECT record FROM passages) OR passages != '[]' GROUP BY 1, 2"""
_READINGS = """
    SELECT readings.*, runs.time, reading IN (SELECT part FROM covers) AS is_covered,
        (SELECT max(whole) FROM covers JOIN readings AS w ON w.reading = whole
            WHERE part = readings.reading AND w.source = readings.source) AS read_again
    FROM readings JOIN runs USING (run) ORDER BY reading"""


@dataclass(frozen=True)
class MinedSource:
    """A record that several sources hold counts in each."""

    source: str
    runs: list[dict[str, Any]]  # each one's number and time
    records: int
    skipped: dict[str, int]  # by reason
    skipped_is_complete: bool  # not where format 1 counted a run's files together
    detected: dict[str, Any] | None  # how it was last read


def load_exports(db: sqlite3.Connection) -> dict[int, Export]:
    rows = db.execute("SELECT reading, source, records, rows, last_time FROM readings ORDER BY 1")
    return {row[0]: Export(*row) for row in rows}


def start_reading(db: sqlite3.Connection, run: int, source: str, skipped: Counter[str]) -> Export:
    """Of a staged file."""
    (row,) = db.execute(
        "INSERT INTO readings (run, source, records, rows, last_time, skipped)"
        " SELECT ?1, ?2, count(*), total(chars > 0) + ?3, max(time), ?4"
        " FROM staged WHERE source = ?2 RETURNING reading, source, records, rows, last_time",
        (run, source, skipped.total(), json.dumps(skipped)),
    ).fetchall()
    return Export(*row)


def count_removed(db: sqlite3.Connection, reading: int, removed: int) -> None:
    """Every row stays either mined or skipped."""
    if not removed:
        return
    query = "SELECT run, skipped FROM readings WHERE reading = ?"
    run, own = db.execute(query, (reading,)).fetchone()
    table, key = ("readings", reading) if own else ("joint_skips", run)
    db.execute(
        f"UPDATE {table} SET skipped = json_set(skipped, ?1, ifnull(json_extract(skipped, ?1), 0)"
        " + ?2) WHERE rowid = ?3",
        (f'$."{REMOVED}"', removed, key),
    )
    db.execute("UPDATE readings SET records = records - ? WHERE reading = ?", (removed, reading))


def note_overlaps(db: sqlite3.Connection, later: Export) -> None:
    query = (
        "SELECT reading, count(*) FROM sightings"
        " WHERE record IN (SELECT record FROM sightings WHERE reading = ?) GROUP BY reading"
    )
    shared = dict(db.execute(query, (later.reading,)).fetchall())
    exports = load_exports(db)
    latest = exports.pop(later.reading)
    for earlier in exports.values():
        if not (pair := covering(latest, earlier, shared.get(earlier.reading, 0))):
            continue
        whole, part = (export.reading for export in pair)
        db.execute("INSERT INTO covers VALUES (?, ?)", (whole, part))
        if earlier.source == latest.source:  # a file that is mined every day must not pile up
            db.execute(
                "DELETE FROM sightings AS s WHERE reading = ? AND EXISTS (SELECT 1 FROM sightings"
                " WHERE record = s.record AND reading = ? AND text_digest = s.text_digest"
                " AND (s.author IS NULL OR author = s.author)"
                " AND (s.time IS NULL OR time IS NOT NULL))",
                (part, whole),
            )


def count_foreign(db: sqlite3.Connection, run: int) -> int:
    """Among the records that a run read."""
    return db.execute(
        "SELECT count(DISTINCT record) FROM readings JOIN sightings USING (reading)"
        " JOIN records USING (record) WHERE is_foreign AND run = ?",
        (run,),
    ).fetchone()[0]


def list_sources(db: sqlite3.Connection) -> list[MinedSource]:
    """In the order that they were first mined."""
    counts = {(source, foreign): n for source, foreign, n in db.execute(_RECORDS)}
    readings = defaultdict(list)
    for reading in db.execute(_READINGS):
        readings[reading["source"]].append(reading)
    found, detected = [], detections(db)
    for source, own in readings.items():
        counted = [reading["skipped"] for reading in own if not reading["read_again"]]
        skipped = sum(map(_counter, counted), Counter[str]())
        skipped += Counter({FOREIGN: counts.get((source, 1), 0)})
        runs = [{"run": reading["run"], "time": reading["time"]} for reading in own]
        records = counts.get((source, 0), 0)
        found.append(
            MinedSource(source, runs, records, dict(skipped), all(counted), detected.get(source))
        )
    return found


def total_skipped(db: sqlite3.Connection) -> dict[str, int]:
    """The rows that all sources skip, by reason. One that a longer one repeats adds nothing."""
    readings = {reading["reading"]: reading for reading in db.execute(_READINGS)}
    counted = (r["skipped"] for r in readings.values() if not r["is_covered"])
    total = sum(map(_counter, counted), Counter[str]())
    for run, joint in db.execute("SELECT run, skipped FROM joint_skips"):
        own = [reading for reading in readings.values() if reading["run"] == run]
        if not all(reading["is_covered"] for reading in own):
            again = (readings[r["read_again"]]["skipped"] for r in own if r["read_again"])
            total += _counter(joint) - sum(map(_counter, again), Counter[str]())
    (foreign,) = db.execute(
        "SELECT count(*) FROM (SELECT DISTINCT readings.source, record FROM records"
        " JOIN sightings USING (record) JOIN readings USING (reading)"
        " WHERE is_foreign AND reading NOT IN (SELECT part FROM covers))"
    ).fetchone()
    return dict(total + Counter({FOREIGN: foreign}))


def _counter(skipped: str | None) -> Counter[str]:
    return Counter(json.loads(skipped or "{}"))
