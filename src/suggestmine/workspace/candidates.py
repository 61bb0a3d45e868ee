"""Find, by index, the earlier rows that a staged file may repeat, for `identity` to judge."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, starmap
from operator import itemgetter

from suggestmine.identity.comparison import Comparison, LaterExport
from suggestmine.identity.edits import Clash, Texts, find_edits
from suggestmine.identity.rows import Export, Row, mark_store_ids
from suggestmine.identity.twins import Known, Pairing
from suggestmine.workspace.sources import load_exports
from suggestmine.workspace.versions import current_passages

ROW = (
    "s.position, s.record_id, s.author, s.time, s.thread_id, s.text_digest,"
    " json_remove(s.details, '$.whole') AS details"
)
# The same text on about the same day, or with no time, or under the same id. Every file that
# counts from 1 shares its ids, so here and below an id needs a second reason to be looked at.
_TWINS = f"""
    WITH days AS (
        SELECT DISTINCT text_digest, date(time) AS day FROM staged WHERE source = :source
    ), near AS (
        SELECT s.rowid FROM days CROSS JOIN sightings AS s USING (text_digest)
        WHERE s.time >= date(day, '-1 day') AND s.time < coalesce(date(day, '+2 days'), 'z')
        UNION SELECT s.rowid FROM days CROSS JOIN sightings AS s USING (text_digest)
        WHERE day IS NULL
        UNION SELECT rowid FROM sightings
        WHERE time IS NULL AND text_digest IN (SELECT text_digest FROM days)
    ), found AS (
        SELECT * FROM near
        UNION SELECT s.rowid FROM staged CROSS JOIN sightings AS s USING (record_id, text_digest)
        WHERE source = :source AND s.thread_id IS staged.thread_id AND (
            s.thread_id IS NOT NULL OR reading = :alike
            OR staged.position IN (SELECT value FROM json_each(:store_ids))
            OR reading IN (SELECT reading FROM sightings WHERE rowid IN near))
    )
    SELECT {ROW}, record, reading FROM sightings AS s WHERE rowid IN found
    ORDER BY count(*) OVER (PARTITION BY reading) DESC, reading DESC, position"""
_SHARED_IDS = """
    SELECT reading, count(DISTINCT record_id) FROM sightings
    WHERE record_id IN (SELECT record_id FROM staged WHERE source = :source) GROUP BY reading"""
_CLASHES = f"""
    WITH new AS (SELECT * FROM staged WHERE position IN (SELECT value FROM json_each(:new)))
    SELECT {ROW}, record, reading, s.passages, new.position AS new, new.passages AS new_passages
    FROM new CROSS JOIN sightings AS s USING (record_id)
    WHERE coalesce(s.thread_id = new.thread_id, 1) AND (
        s.thread_id = new.thread_id OR s.time = new.time
        OR new.position IN (SELECT value FROM json_each(:store_ids))
        OR reading = :alike OR reading IN (SELECT value FROM json_each(:trusted)))
    UNION SELECT {ROW}, record, reading, s.passages, new.position, new.passages
    FROM new CROSS JOIN sightings AS s USING (author, time) WHERE s.thread_id IS new.thread_id"""
_REUSED_IDS = """
    SELECT position, (SELECT max(reading) FROM sightings WHERE record_id = new.record_id
        AND thread_id IS new.thread_id AND record NOT IN (SELECT value FROM json_each(:known)))
    FROM staged AS new WHERE has_own_id AND position IN (SELECT value FROM json_each(:new))"""


@dataclass
class Matches:
    """Each is by staged position."""

    known: dict[int, Row] = field(default_factory=dict)  # the earlier row
    doubts: dict[int, str] = field(default_factory=dict)  # the source that may have given it
    reused_ids: dict[int, str] = field(default_factory=dict)  # the source that has its id


def match(db: sqlite3.Connection, export: Export) -> Matches:
    return _Search(db, export).run() if export.records else Matches()


def staged_rows(db: sqlite3.Connection, source: str) -> Iterator[Row]:
    query = f"SELECT {ROW}, has_own_id, chars FROM staged AS s WHERE source = ? ORDER BY position"
    return starmap(Row, db.execute(query, (source,)))


class _Search:
    def __init__(self, db: sqlite3.Connection, export: Export) -> None:
        self._db, self._export, self._known = db, export, Known()
        self._earlier = load_exports(db)
        del self._earlier[export.reading]
        self._rows = list(staged_rows(db, export.source)) if self._earlier else []
        mark_store_ids(self._rows)
        alike = [reading for reading, other in self._earlier.items() if export.is_like(other)]
        self._values = {
            "source": export.source,
            "alike": max(alike, default=None),
            "store_ids": json.dumps([row.position for row in self._rows if row.has_store_id]),
        }

    def run(self) -> Matches:
        if not self._rows:
            return Matches()
        pairings = self._pair_twins()
        trusted = [reading for reading, pairing in pairings.items() if pairing.comparison.ids_hold]
        for edit in find_edits(self._export, list(self._clashes(trusted))):
            self._known.add(*edit)
        reused = self._ask(_REUSED_IDS, new=list(self._new()), known=list(self._known.records))
        names = {reading: earlier.source for reading, earlier in self._earlier.items()}
        return Matches(
            {row.position: twin for row, twin in self._known.twins.items()},
            {row.position: names[r] for r, pairing in pairings.items() for row in pairing.doubts()},
            {position: names[reading] for position, reading in reused if reading},
        )

    def _pair_twins(self) -> dict[int, Pairing]:
        """With each earlier reading that still has something to offer, the closest first."""
        later, pairings = LaterExport(self._export, self._rows), {}
        shared_ids = dict(self._ask(_SHARED_IDS).fetchall())
        for reading, group in groupby(self._ask(_TWINS), itemgetter("reading")):
            found = list(group)
            if not self._known.records.issuperset(twin["record"] for twin in found):
                twins, shared = list(map(_earlier_row, found)), shared_ids.get(reading, 0)
                comparison = Comparison(later, self._earlier[reading], twins, shared)
                pairings[reading] = Pairing(comparison, self._known)
                pairings[reading].add_sure_pairs()
        for pairing in pairings.values():
            pairing.add_likely_pairs()
        return pairings

    def _clashes(self, trusted: list[int]) -> Iterator[Clash]:
        new = self._new()
        for found in self._ask(_CLASHES, new=list(new), trusted=trusted):
            if (held := _earlier_row(found)).record not in self._known.records:
                yield Clash(
                    new[found["new"]],
                    _texts(found["new_passages"]),
                    held,
                    _texts(found["passages"] or current_passages(self._db, held.record)),
                    self._earlier[held.reading],
                    held.reading in trusted,
                )

    def _new(self) -> dict[int, Row]:
        return {row.position: row for row in self._rows if row not in self._known.twins}

    def _ask(self, query: str, **lists: list[int]) -> sqlite3.Cursor:
        values = {name: json.dumps(numbers) for name, numbers in lists.items()}
        return self._db.execute(query, self._values | values)


def _earlier_row(found: sqlite3.Row) -> Row:
    row = Row(*found[:7])
    row.record, row.reading = found["record"], found["reading"]
    return row


def _texts(passages: str) -> Texts:
    return {(name.lower(), asked): text for name, asked, _, text in json.loads(passages)}
