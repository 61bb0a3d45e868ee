"""Model output, saved as it arrives.

A run changes its workspace all at once or not at all. This file beside it keeps what the run had
computed, so the next one goes on from there; it also spares scoring a repeated sentence twice.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import TypeVar

from suggestmine.text.normalise import short_hash

Item = TypeVar("Item")
RESUME_FILE = ".resume.sqlite"
_FORMAT = 1


class ResumeCache:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.execute("PRAGMA synchronous = OFF")
        db.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT, answer BLOB)")
        # An index of hashes on disk would be rewritten all over with every batch.
        self._rows: dict[str, int] = dict(db.execute("SELECT key, rowid FROM answers"))

    def through(
        self, model: str, items: Sequence[Item], compute: Callable[[list[Item]], Sequence[bytes]]
    ) -> list[bytes]:
        """An answer for each item; `compute` gets only those that `model` has not answered."""
        keys = [short_hash(_FORMAT, model, repr(item)) for item in items]
        rows = json.dumps([self._rows[key] for key in keys if key in self._rows])
        known = "SELECT key, answer FROM answers WHERE rowid IN (SELECT value FROM json_each(?))"
        answers: dict[str, bytes] = dict(self._db.execute(known, (rows,)))
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in answers}
        if missing:
            computed = dict(zip(missing, compute(list(missing.values())), strict=True))
            with self._db:
                self._db.executemany("INSERT INTO answers VALUES (?, ?)", computed.items())
            self._rows.update(zip(computed, count(len(self._rows) + 1)))
            answers |= computed
        return [answers[key] for key in keys]


@contextmanager
def resume_cache(folder: Path) -> Iterator[ResumeCache]:
    """The file stays only if the block doesn't finish."""
    path = folder / RESUME_FILE
    if path.exists() and not _is_sound(path):
        path.unlink()
    with closing(sqlite3.connect(path)) as db:
        yield ResumeCache(db)
    path.unlink()


def _is_sound(path: Path) -> bool:
    """It is written without syncing, so a power cut can break it."""
    try:
        with closing(sqlite3.connect(path)) as db:
            return db.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        return False
