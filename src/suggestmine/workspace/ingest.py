"""Add a run's records to a workspace, a file at a time, recognising those that it already holds."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from suggestmine.identity.edits import is_outdated
from suggestmine.identity.rows import Export, Row
from suggestmine.readers import ReadLog
from suggestmine.records import Record
from suggestmine.text.normalise import encodable
from suggestmine.workspace import sources, versions
from suggestmine.workspace.accounts import name_accounts
from suggestmine.workspace.candidates import match
from suggestmine.workspace.new_records import add_records
from suggestmine.workspace.staging import stage
from suggestmine.workspace.thread_names import forget_empty_threads, name_threads
from suggestmine.workspace.tombstones import keep_out

_ROWS = "SELECT * FROM staged WHERE position IN (SELECT value FROM json_each(?)) ORDER BY position"
_HELD = """
    SELECT r.text_digest, r.time, r.thread_id, max(iif(passages IS NULL, reading, 0)) AS holder,
        max(run) AS last_run
    FROM records AS r JOIN sightings USING (record) JOIN readings USING (reading)
    WHERE record = ?"""
_SAME_TEXT = (
    "for {count:,} of its rows, {files} has the same text, but no sign of being that record"
)
_SAME_ID = "for {count:,} of its ids, {files} has another record"
_SIGHTED = ("position", "record_id", "author", "time", "thread_id", "text_digest", "details")


@dataclass
class Intake:
    """What became of the records that have text."""

    new: int = 0
    changed: int = 0
    unchanged: int = 0
    repeated: int = 0  # met again in the same run, or older than the version that is held
    removed: int = 0  # kept out, since the user removed them


def ingest(
    db: sqlite3.Connection, records: Iterable[Record], run: int, log: ReadLog | None = None
) -> Intake:
    """`log` is that of the reader behind `records`. It is told of any doubts."""
    intake, log = Intake(), log or ReadLog()
    copies = stage(db, records)
    name_accounts(db)
    staged = db.execute("SELECT source FROM staged GROUP BY source ORDER BY min(position)")
    skipped_in = {encodable(source): counts for source, counts in log.skipped_in.items()}
    for source in dict.fromkeys([*(row[0] for row in staged), *skipped_in]):
        skipped = Counter({sources.REPEATED: copies[source]}) + skipped_in.get(source, Counter())
        name_threads(db, source)
        export = sources.start_reading(db, run, source, skipped)
        matches = match(db, export)
        gone = keep_out(db, source, matches.known.keys())
        removed = sum(row.chars > 0 for row in gone)
        sources.count_removed(db, export.reading, removed)
        intake.repeated += copies[source]
        intake.removed += removed
        _update_known(db, export, run, matches.known, intake)
        intake.new += add_records(db, source, run, export.reading, matches.known)
        sources.note_overlaps(db, export)
        _warn(log, source, _SAME_TEXT, matches.doubts, gone)
        _warn(log, source, _SAME_ID, matches.reused_ids, gone)
    forget_empty_threads(db)
    db.execute("DROP TABLE temp.staged")
    return intake


def has_text(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM passages").fetchone())


def _update_known(
    db: sqlite3.Connection, export: Export, run: int, known: dict[int, Row], intake: Intake
) -> None:
    exports = sources.load_exports(db)
    for row in db.execute(_ROWS, (json.dumps(list(known)),)):
        twin, has_text, earlier_text = known[row["position"]], row["chars"] > 0, None
        held = db.execute(_HELD, (twin.record,)).fetchone()
        is_edit = row["text_digest"] != held["text_digest"]
        # An earlier export, mined late, must not undo an edit.
        was_seen = twin.text_digest == row["text_digest"]
        if is_edit and is_outdated(
            row["time"], export, held["time"], exports[held["holder"]], was_seen=was_seen
        ):
            earlier_text = row["passages"]
        else:
            versions.update_columns(db, twin.record, row)
            if is_edit or (row["thread_id"] and not held["thread_id"]):
                versions.replace_text(db, twin.record, row["text_digest"], row["passages"])
        if earlier_text or held["last_run"] == run:
            intake.repeated += has_text
        elif is_edit:
            intake.changed += has_text
        else:
            intake.unchanged += has_text
        values = (twin.record, export.reading, *(row[name] for name in _SIGHTED), earlier_text)
        db.execute(f"INSERT INTO sightings VALUES (?{', ?' * 9})", values)


def _warn(log: ReadLog, source: str, message: str, others: dict[int, str], gone: list[Row]) -> None:
    kept_out = {row.position for row in gone}
    if counts := Counter(other for position, other in others.items() if position not in kept_out):
        first = counts.most_common(1)[0][0]
        name = "an earlier file of that name" if first == source else first
        files = name + (" and other files" if len(counts) > 1 else "")
        log.warn(f"{source}: {message.format(count=counts.total(), files=files)}; both are kept.")
