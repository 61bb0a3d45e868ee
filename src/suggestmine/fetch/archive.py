"""One JSON Lines file that holds the latest version of everything fetched so far.

Writing it anew for each page would take quadratic time. So a run works in a hidden database beside
it, where a page and the place to go on from are committed together, and writes the file now and
then. Between runs the file alone holds the items.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from suggestmine.errors import InputError, SetupError
from suggestmine.files import replacing

Item = dict[str, Any]
# An item's subject (an issue, topic or review), and its part of that; 0 is the head.
KeyOf = Callable[[Item], tuple[int, int]]

_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA auto_vacuum = FULL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS items (subject INT, part INT, line TEXT, UNIQUE (subject, part));
    CREATE TABLE IF NOT EXISTS marks (name TEXT PRIMARY KEY, value TEXT);
    COMMIT"""


@contextmanager
def open_archive(path: Path, key_of: KeyOf, since: datetime | None) -> Iterator["Archive"]:
    """However the block ends, the file then holds all that was saved."""
    created = [folder for folder in path.parents if not folder.exists()]
    path.parent.mkdir(parents=True, exist_ok=True)
    state = path.with_name(f".{path.stem}.state")
    try:
        with closing(sqlite3.connect(state, timeout=0)) as db:
            db.executescript(_SCHEMA)
            archive = Archive(db, path, key_of, since)
            try:
                yield archive
            except BaseException:
                archive.close()
                if not path.exists():  # as after a wrong name
                    db.close()
                    _remove_unused(state, created)
                raise
            archive.close()
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
            raise SetupError(f"{path}: another fetch is writing it. Wait for that.") from error
        raise SetupError(
            f"{state}: can't be used ({error}). Check the free space, or delete this file."
        ) from error


class Archive:
    def __init__(
        self, db: sqlite3.Connection, path: Path, key_of: KeyOf, since: datetime | None
    ) -> None:
        self._db, self.path, self._key_of = db, path, key_of
        self.new: set[int] = set()
        self.changed: set[int] = set()
        self._unwritten = 0
        with db:
            if not db.execute("SELECT 1 FROM items").fetchone():  # else a run was killed
                self._load()
            self.since = self._bound(since)
        self._written = db.execute("SELECT count(*) FROM items").fetchone()[0]

    def mark(self, name: str) -> str | None:
        """What a fetcher noted of how far it had come."""
        row = self._db.execute("SELECT value FROM marks WHERE name = ?", (name,)).fetchone()
        return row and row[0]

    def head(self, subject: int) -> Item | None:
        query = "SELECT line FROM items WHERE subject = ? AND part = 0"
        row = self._db.execute(query, (subject,)).fetchone()
        return row and json.loads(row[0])

    def heads(self) -> Iterator[tuple[Item, int]]:
        """Each with the number of its other parts."""
        rows = self._db.execute(
            "SELECT line, (SELECT count(*) - 1 FROM items WHERE subject = h.subject)"
            " FROM items AS h WHERE part = 0"
        )
        return ((json.loads(line), parts) for line, parts in rows)

    def save(self, items: Iterable[Item], marks: dict[str, str], whole: int | None = None) -> None:
        """All or nothing. The items are all that is left of the subject `whole`."""
        rows = [(*self._key_of(item), json.dumps(item)) for item in items]
        differing = [row for row in rows if not self._holds(row)]
        for subject, _, _ in differing:
            is_old = subject not in self.new and self.head(subject)
            (self.changed if is_old else self.new).add(subject)
        with self._db as db:
            db.execute("DELETE FROM items WHERE subject = ?", (whole,))
            db.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", rows)
            db.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?)", marks.items())
        self._unwritten += len(differing)
        if self._unwritten > self._written:  # each time it doubles
            self._write()

    def close(self) -> None:
        self._write()
        with self._db as db:
            db.execute("DELETE FROM items")

    def _holds(self, row: tuple[int, int, str]) -> bool:
        query = "SELECT 1 FROM items WHERE subject = ? AND part = ? AND line = ?"
        return bool(self._db.execute(query, row).fetchone())

    def _load(self) -> None:
        if not self.path.exists():
            self._db.execute("DELETE FROM marks WHERE name != 'since'")
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    row = (*self._key_of(json.loads(line)), line.decode().strip())
                except (ValueError, LookupError, TypeError) as error:
                    raise InputError(
                        f"{self.path}: line {number} is not as `fetch` wrote it. "
                        "Remove the line, or fetch into another folder."
                    ) from error
                self._db.execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", row)

    def _bound(self, since: datetime | None) -> datetime | None:
        """The first run's stands, as a later one would leave a gap. An earlier one starts over."""
        stored = self.mark("since")
        bound = datetime.fromisoformat(stored) if stored else None
        if stored is None or (since and bound and since < bound):
            bound = since
            self._db.execute("DELETE FROM marks")
            self._db.execute("INSERT INTO marks VALUES ('since', ?)", (str(since or ""),))
        return bound

    def _write(self) -> None:
        (count,) = self._db.execute("SELECT count(*) FROM items").fetchone()
        if count:  # `mine` refuses an empty file
            rows = self._db.execute("SELECT line FROM items ORDER BY subject, part")
            with replacing(self.path) as draft, draft.open("w", encoding="utf-8") as file:
                file.writelines(f"{line}\n" for (line,) in rows)
        self._written, self._unwritten = count, 0


def _remove_unused(state: Path, folders: list[Path]) -> None:
    state.unlink()
    with suppress(OSError):  # another fetch has put something there
        for folder in folders:
            folder.rmdir()
