"""Wipe what deleted rows leave on disk: in the search index, in free pages and in the log."""

import sqlite3
from pathlib import Path

from suggestmine.errors import SetupError
from suggestmine.workspace.resume import RESUME_FILE
from suggestmine.workspace.store import get_setting, put_settings


def demand_erasing(db: sqlite3.Connection) -> None:
    """In the deleting transaction, so that the next run erases if this one is killed first."""
    put_settings(db, must_erase=True)


def erase_if_due(db: sqlite3.Connection, folder: Path) -> None:
    """Outside any transaction."""
    if not get_setting(db, "must_erase"):
        return
    for cache in folder.glob(f"{RESUME_FILE}*"):
        cache.unlink()
    db.execute("INSERT INTO passage_words (passage_words) VALUES ('rebuild')")
    db.execute("INSERT INTO whole_words (whole_words) VALUES ('rebuild')")
    db.execute("VACUUM")
    is_busy, _, _ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if is_busy:
        raise SetupError(
            f"{folder}: another program is reading the workspace, so the removed text is still on "
            f"disk. Close it, then run `suggestmine mine -o {folder}`."
        )
    put_settings(db, must_erase=False)
