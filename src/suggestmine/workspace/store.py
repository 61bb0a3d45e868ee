"""Open a workspace's database, bring its format up to date, and change it in transactions."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from suggestmine.errors import InputError, SetupError

Database = sqlite3.Connection  # other packages only hand it on

DATABASE = "workspace.sqlite"
# Folder n's scripts, in name order, make format n from the one before. Once released, a folder
# never changes: add another.
MIGRATIONS = tuple(Path(__file__).with_name("migrations") / str(number) for number in (1, 2))
OLDEST_SQLITE = (3, 35, 0)  # the first with RETURNING
_APPLICATION_ID = int.from_bytes(b"sgmn")
_WAIT_SECONDS = 30
_CACHE_KILOBYTES = 16_000  # our keys are hashes, so every index is read and written all over
_OPTIONAL_IN_A_BUILD = {
    "FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)",
    "JSON": "SELECT * FROM json_each('[]')",
    "window functions": "SELECT row_number() OVER ()",
}


@contextmanager
def open_workspace(
    folder: Path, *, create: bool = False, wait_seconds: float = _WAIT_SECONDS
) -> Iterator[sqlite3.Connection]:
    """A connection in autocommit mode, with rows by name. Storage failures get a clear error."""
    _require_sqlite()
    path = folder / DATABASE
    if not create and not path.is_file():
        raise InputError(f"{folder}: not a workspace. Give the folder that `mine -o` wrote.")
    try:
        with closing(sqlite3.connect(path, wait_seconds, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            _migrate(db, path)
            db.execute("PRAGMA foreign_keys = ON")
            db.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            yield db
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise InputError(
                f"{path}: damaged ({error}). Restore a copy, or mine into another folder."
            ) from error
        if code == sqlite3.SQLITE_BUSY:
            raise SetupError(f"{folder}: a run is writing here. Try again when it ends.") from error
        if code in _STORAGE_FAILURES:
            raise SetupError(
                f"{path}: can't be written ({error}); earlier results are whole. "
                "Free some space or check the permissions, then run this again."
            ) from error
        raise


_STORAGE_FAILURES = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
)


@contextmanager
def transaction(db: sqlite3.Connection, *, write: bool = True) -> Iterator[None]:
    """All or nothing; with `write` false, one consistent view while others write."""
    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    with db:
        yield


def get_setting(db: sqlite3.Connection, name: str) -> Any:
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None


def put_settings(db: sqlite3.Connection, **values: Any) -> None:
    rows = [(name, json.dumps(value)) for name, value in values.items()]
    db.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)


def timestamp(time: datetime | None) -> str | None:
    return time.astimezone(UTC).isoformat(timespec="seconds") if time else None


def _require_sqlite() -> None:
    cure = "Install a Python that brings a newer one, such as python.org's, uv's or conda-forge's."
    found = f"this Python's SQLite is {sqlite3.sqlite_version}"
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise SetupError(f"{found}, and a workspace needs {needed} or later. {cure}")
    with closing(sqlite3.connect(":memory:")) as db:
        for feature, statement in _OPTIONAL_IN_A_BUILD.items():
            try:
                db.execute(statement)
            except sqlite3.OperationalError as error:
                raise SetupError(f"{found}, built without {feature}. {cure}") from error


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    def version() -> int:
        return db.execute("PRAGMA user_version").fetchone()[0]

    with transaction(db, write=False):
        is_ours = db.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID
        if not is_ours and db.execute("SELECT 1 FROM sqlite_schema").fetchone():
            raise InputError(f"{path}: another program's database. Choose another folder.")
    if version() > len(MIGRATIONS):
        raise InputError(
            f"{path}: workspace format {version()} is newer than this suggestmine reads "
            f"({len(MIGRATIONS)}). Upgrade suggestmine."
        )
    if version() < len(MIGRATIONS):
        db.execute("PRAGMA journal_mode = WAL")  # readers go on while a run writes
        with transaction(db):
            for folder in MIGRATIONS[version() :]:
                for script in sorted(folder.glob("*.sql")):
                    for statement in _statements(script):
                        db.execute(statement)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: Path) -> Iterator[str]:
    """`executescript` would commit first, and give up the lock that guards the version."""
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
