"""Needs that the user described herself. Each has a group, into which mentions are moved as if by
hand, under the change that began it: they hold through --regroup, and one undo returns them all."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from suggestmine.encoder.weights import Floats
from suggestmine.errors import InputError
from suggestmine.text.normalise import short_hash
from suggestmine.workspace.corrections import mentions_of, moves
from suggestmine.workspace.descriptions import inherit_theme
from suggestmine.workspace.history import Row, add_rows, changing, in_force, record

_PAGE = 5000


class TrackedNeed(NamedTuple):
    change: int
    group_id: str
    description: str
    quotes: list[str]  # the keys of the mentions that she chose, and has left there


def track_need(
    db: sqlite3.Connection, description: str, suggestion_ids: Sequence[str], group_id: str | None
) -> int:
    """The quotes are the findings' mentions in `group_id`, or in their main group."""
    with changing(db):
        description = " ".join(description.split())
        if not (suggestion_ids or any(map(str.isalnum, description))):
            raise InputError("the need has no description and no quotes. Give either.")
        need = f"g{short_hash('need', description.casefold(), *sorted(set(suggestion_ids)))}"
        if begun := in_force(db, "need", need):
            return begun["change"]
        quotes = mentions_of(db, suggestion_ids, group_id)
        rows = [Row("track", need, need, {}), Row("need", need, description, {})]
        rows += [Row("title", need, description, {})] * bool(description)
        inherit_theme(db, need, quotes.values())
        return record(db, rows + moves(quotes, need), "Began to track “{group}”", group=need)


def tracked_needs(db: sqlite3.Connection) -> list[TrackedNeed]:
    rows = db.execute(
        """SELECT begun.change, track.value, begun.value, (
            SELECT json_group_array(target) FROM corrections AS own
            JOIN corrected AS now USING (subject, target) JOIN mentions ON mention = target
            WHERE own.change = begun.change AND own.subject = 'group' AND now.value = track.value
                AND json_extract(own.detail, '$.collected') IS NULL AND vector IS NOT NULL)
        FROM corrections AS begun
        JOIN corrected AS track ON track.subject = 'track' AND track.target = begun.target
        WHERE begun.subject = 'need' ORDER BY begun.change"""
    )
    return [TrackedNeed._make((*row[:3], json.loads(row[3]))) for row in rows]


def vector_pages(db: sqlite3.Connection) -> Iterator[tuple[list[str], Floats]]:
    """Every mention's key and vector."""
    rows = db.execute("SELECT mention, vector FROM mentions WHERE vector IS NOT NULL")
    while page := rows.fetchmany(_PAGE):
        stored = np.frombuffer(b"".join(vector for _, vector in page), "<f2")
        yield [key for key, _ in page], stored.reshape(len(page), -1).astype(np.float32)


def found_among(db: sqlite3.Connection, keys: Sequence[str]) -> list[sqlite3.Row]:
    """Each finding that has one of these mentions."""
    return db.execute(
        "SELECT suggestion_id, mention, group_id, kind FROM found_mentions WHERE wording"
        " IN (SELECT wording FROM json_each(?1) CROSS JOIN mentions ON mention = value)"
        " AND mention IN (SELECT value FROM json_each(?1))",
        (json.dumps(list(keys)),),
    ).fetchall()


def collect(db: sqlite3.Connection, need: TrackedNeed, keys: Sequence[str]) -> None:
    """But for tips, and what the user has placed herself or has in a group that she named."""
    said = "SELECT target FROM corrected_by_user WHERE value != '' AND subject IN"
    hers = {group_id for (group_id,) in db.execute(f"{said} ('title', 'status')")} - {need.group_id}
    placed = {key for (key,) in db.execute(f"{said} ('group')")}
    free = {
        row["mention"]: row["group_id"]
        for row in found_among(db, keys)
        if row["kind"] != "tip" and row["mention"] not in placed and row["group_id"] not in hers
    }
    inherit_theme(db, need.group_id, free.values())
    add_rows(db, need.change, moves(free, need.group_id, collected=True))
