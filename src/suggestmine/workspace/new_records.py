"""Make records of the staged rows that the workspace doesn't hold yet, all of a file's at once."""

import sqlite3
from collections import Counter
from collections.abc import Container, Iterator
from itertools import count

from suggestmine.text.normalise import short_hash
from suggestmine.workspace.staging import PLACEMENT
from suggestmine.workspace.versions import index_words, insert_passages, update_columns
from suggestmine.workspace.whole_posts import index_wholes

_OWN = "source, record_id, author, time, thread_id, text_digest"
_IN_DETAILS = ("segments", "rating", "link", "whole", *PLACEMENT)
_NEW = "FROM arrivals CROSS JOIN staged USING (position)"
_RECORDS = f"""
    INSERT INTO records (record, uid, first_run, {_OWN}, {", ".join(_IN_DETAILS)})
    SELECT record, uid, ?, {_OWN},
        {", ".join(f"json_extract(details, '$.{name}')" for name in _IN_DETAILS)}
    {_NEW} ORDER BY record"""
_SIGHTINGS = f"""
    INSERT INTO sightings
    SELECT record, ?, position, record_id, author, time, thread_id, text_digest, details, NULL
    {_NEW} ORDER BY record"""
# SQLite's JSON functions end a string at its first NUL.
_CUT_SHORT = rf"SELECT * {_NEW} WHERE instr(details, '\u0000')"


def add_records(
    db: sqlite3.Connection, source: str, run: int, reading: int, known: Container[int]
) -> int:
    """For all positions but the `known`. Returns how many have text."""
    (last,) = db.execute("SELECT ifnull(max(record), 0) FROM records").fetchone()
    db.execute("CREATE TEMP TABLE arrivals (record INTEGER PRIMARY KEY, position INT, uid TEXT)")
    rows = ((record, *row) for record, row in enumerate(_uids(db, source, known), last + 1))
    added = db.executemany("INSERT INTO arrivals VALUES (?, ?, ?)", rows).rowcount
    db.execute(_RECORDS, (run,))
    db.execute(_SIGHTINGS, (reading,))
    insert_passages(db, db.execute(f"SELECT record, passages {_NEW} ORDER BY record"))
    (with_text,) = db.execute(f"SELECT count(*) {_NEW} WHERE chars > 0").fetchone()
    index_words(db, last + 1, last + added)
    index_wholes(db, last + 1, last + added)
    for row in db.execute(_CUT_SHORT).fetchall():
        update_columns(db, row["record"], row)
    db.execute("DROP TABLE temp.arrivals")
    return with_text


def _uids(db: sqlite3.Connection, source: str, known: Container[int]) -> Iterator[tuple[int, str]]:
    """By position. A uid comes from the row alone, so that it is the same whatever their order."""
    rows = db.execute(
        "SELECT position, has_own_id, record_id, text_digest, thread_id, author, time FROM staged"
        " WHERE source = ? ORDER BY position",
        (source,),
    )
    copies: Counter[str] = Counter()
    given: set[str] = set()

    def is_free(uid: str) -> bool:
        held = "SELECT 1 FROM records WHERE uid = ?"
        return uid not in given and not db.execute(held, (uid,)).fetchone()

    for position, has_own_id, record_id, text_digest, thread_id, author, time in rows:
        content = short_hash(text_digest, thread_id, author, time)
        copies[content] += 1
        if position not in known:
            parts = (thread_id, record_id) if has_own_id else (content, copies[content])
            seed = short_hash(*parts)
            uid = next(filter(is_free, (short_hash(seed, text_digest, n) for n in count())))
            given.add(uid)
            yield position, uid
