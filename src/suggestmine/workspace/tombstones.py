"""Keep removed people and records out when their export is mined again."""

import json
import secrets
import sqlite3
from collections.abc import Collection, Iterable

from suggestmine.identity.marks import Marks
from suggestmine.identity.rows import Row
from suggestmine.workspace.candidates import staged_rows
from suggestmine.workspace.store import get_setting, put_settings
from suggestmine.workspace.whole_posts import drop_staged_quotes


def marks_of(db: sqlite3.Connection) -> Marks:
    if not get_setting(db, "salt"):
        put_settings(db, salt=secrets.token_hex(16))
    return Marks(get_setting(db, "salt"))


def bury(db: sqlite3.Connection, graves: Iterable[Iterable[str]]) -> None:
    """Each grave is the marks of one record, person or title."""
    (last,) = db.execute("SELECT ifnull(max(grave), 0) FROM tombstones").fetchone()
    rows = [(mark, grave) for grave, marks in enumerate(graves, last + 1) for mark in marks]
    db.executemany("INSERT OR IGNORE INTO tombstones VALUES (?, ?)", rows)


def keep_out(db: sqlite3.Connection, source: str, known: Collection[int]) -> list[Row]:
    """Drop the staged rows that were removed before, and return them."""
    if not db.execute("SELECT 1 FROM tombstones").fetchone():
        return []
    marks, removed = marks_of(db), []
    used: set[int] = set()  # one record keeps out one row, not all who gave that answer
    untitled, unquoted = set(), set()

    def graves(*own: str) -> list[int]:
        query = "SELECT grave FROM tombstones WHERE mark = ?"
        return [grave for mark in own for (grave,) in db.execute(query, (mark,))]

    for row in staged_rows(db, source):
        own = [] if row.position in known else graves(*marks.of_row(row, source))
        free = [grave for grave in own if grave not in used][:1]
        used.update(free)
        names = filter(None, (row.author, json.loads(row.details).get("account")))
        if free or graves(*map(marks.of_author, names)):
            removed.append(row)
        elif row.thread_id and graves(marks.of_title(row.thread_id)):
            untitled.add(row.position)
        if row.thread_id and graves(marks.of_quotes(row.thread_id)):
            unquoted.add(row.position)
    # A removed person may have written again, in a thread that is new here.
    lost = {row.thread_id for row in removed if row.thread_id}
    unquoted |= {row.position for row in staged_rows(db, source) if row.thread_id in lost}
    bury(db, [[mark] for mark in map(marks.of_quotes, lost) if not graves(mark)])
    drop_staged_quotes(db, unquoted)
    db.executemany("DELETE FROM staged WHERE position = ?", [(row.position,) for row in removed])
    db.executemany(
        "UPDATE staged SET details = json_set(details, '$.title', NULL) WHERE position = ?",
        [(position,) for position in untitled],
    )
    return removed
