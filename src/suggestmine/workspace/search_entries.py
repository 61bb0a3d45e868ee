"""The stored entries of `search --similar`, and which threads are close to which."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from suggestmine.records import CODE, PROSE, Block
from suggestmine.retrieval.entries import MODEL, TERM, Document, Entry
from suggestmine.workspace.privacy import MASK, Privacy
from suggestmine.workspace.store import get_setting
from suggestmine.workspace.threads import load_thread
from suggestmine.workspace.whole_posts import shown_blocks, text_of

_THREADS_WITHOUT = """
    SELECT min(record), thread_id FROM records AS r WHERE thread_id IS NOT NULL GROUP BY thread_id
    HAVING NOT EXISTS (SELECT 1 FROM entries WHERE thread_id = r.thread_id)"""
_OTHERS_WITHOUT = """
    SELECT record, NULL FROM records WHERE thread_id IS NULL
    AND record IN (SELECT record FROM passages) AND record NOT IN (SELECT record FROM entries)"""


class Subject(NamedTuple):
    """What an entry stands for."""

    record: int
    thread_id: str | None


class Stored(NamedTuple):
    key: int
    subject: Subject
    is_compared: bool
    entry: Entry


def state_of_entries(db: sqlite3.Connection) -> tuple[object, ...]:
    """Changes whenever an entry has come or gone, or may be missing."""
    parts = ("count(*) FROM entries", "max(entry) FROM entries", "max(record) FROM records")
    return _model(db), *(db.execute(f"SELECT {part}").fetchone()[0] for part in parts)


def subjects_without_entry(db: sqlite3.Connection, *, only_threads: bool) -> list[Subject]:
    """Another model's entry counts as none."""
    outdated = db.execute("SELECT record, thread_id FROM entries WHERE model != ?", (_model(db),))
    rows = [*outdated, *db.execute(_THREADS_WITHOUT)]
    rows += [] if only_threads else db.execute(_OTHERS_WITHOUT)
    return [Subject(*row) for row in rows if row[1] or not only_threads]


def document_of(db: sqlite3.Connection, subject: Subject, privacy: Privacy) -> Document:
    """Masked, so that a search for an address can't tell which text holds it."""
    if subject.thread_id is None:
        return Document("", privacy.text(text_of_record(db, subject.record)).replace(MASK, ""))
    stored = load_thread(db, subject.thread_id)
    posts = [
        shown_blocks(row["whole"], privacy, post.author) or [Block(PROSE, privacy.text(post.text))]
        for post, row in zip(stored.thread.posts, stored.rows, strict=True)
    ]
    title = privacy.text(stored.thread.title or "")
    asked = "\n".join(block.text for block in posts[0] if block.kind in (PROSE, CODE))
    parts = (title, "" if asked == title else asked, "\n".join(map(text_of, posts)))
    return Document(*(part.replace(MASK, "") for part in parts))


def text_of_record(db: sqlite3.Connection, record: int) -> str:
    query = "SELECT text FROM passages WHERE record = ? ORDER BY passage"
    return "\n".join(text for (text,) in db.execute(query, (record,)))


def store_entries(
    db: sqlite3.Connection, subjects: Sequence[Subject], entries: Sequence[Entry]
) -> None:
    """A subject that has gone meanwhile gets none."""
    model = _model(db)
    db.executemany("DELETE FROM entries WHERE record = ?", [subject[:1] for subject in subjects])
    db.executemany(
        "INSERT INTO entries (record, thread_id, model, vector, terms)"
        " SELECT record, thread_id, ?, ?, ? FROM records WHERE record = ? AND thread_id IS ?",
        (
            (model, entry.vector.astype("<f2").tobytes(), entry.terms.tobytes(), *subject)
            for subject, entry in zip(subjects, entries, strict=True)
        ),
    )


def load_entries(db: sqlite3.Connection, *, only_threads: bool) -> list[Stored]:
    rows = db.execute(
        "SELECT entry, record, thread_id, is_compared, vector, terms FROM entries"
        " WHERE model = ? AND (thread_id IS NOT NULL OR NOT ?) ORDER BY entry",
        (_model(db), only_threads),
    )
    return [
        Stored(
            key,
            Subject(record, thread_id),
            bool(is_compared),
            Entry(np.frombuffer(vector, "<f2"), np.frombuffer(terms, TERM)),
        )
        for key, record, thread_id, is_compared, vector, terms in rows
    ]


def has_threads_to_compare(db: sqlite3.Connection) -> bool:
    query = "SELECT 1 FROM entries WHERE thread_id IS NOT NULL AND NOT is_compared"
    return bool(db.execute(query).fetchone())


def store_close_threads(db: sqlite3.Connection, pairs: Iterable[tuple[int, int, float]]) -> None:
    """Two entries' keys and their closeness. With that, every thread has been compared."""
    db.executemany(
        "INSERT OR IGNORE INTO close_threads VALUES (min(?1, ?2), max(?1, ?2), ?3)", pairs
    )
    db.execute("UPDATE entries SET is_compared = 1 WHERE thread_id IS NOT NULL AND NOT is_compared")


def close_threads(db: sqlite3.Connection) -> dict[str, dict[str, float]]:
    """For each thread that has any, the closest first."""
    close: dict[str, dict[str, float]] = defaultdict(dict)
    for one, other, closeness in db.execute(
        "SELECT a.thread_id, b.thread_id, closeness FROM close_threads AS c"
        " JOIN entries AS a USING (entry) JOIN entries AS b ON b.entry = c.other"
        " ORDER BY closeness DESC, 1, 2"
    ):
        close[one][other] = close[other][one] = closeness
    return dict(close)


def _model(db: sqlite3.Connection) -> str:
    return f"{MODEL}, masked" if get_setting(db, "anonymise") else MODEL
