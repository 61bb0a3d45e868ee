"""The runs of `mine` that read something."""

import json
import sqlite3
from datetime import UTC, datetime
from typing import Any

from suggestmine.workspace.store import timestamp

_SHOWN = 12


def count_runs(db: sqlite3.Connection) -> int:
    return db.execute("SELECT count(*) FROM runs").fetchone()[0]


def log_run(db: sqlite3.Connection, run: int, entry: dict[str, Any]) -> None:
    now = timestamp(datetime.now(UTC))
    db.execute("INSERT INTO runs VALUES (?, ?, ?)", (run, now, json.dumps(entry)))


def run_time(db: sqlite3.Connection, run: int) -> str:
    return db.execute("SELECT time FROM runs WHERE run = ?", (run,)).fetchone()[0]


def latest_runs(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """Each one's time, and how many of today's records it added."""
    rows = db.execute(
        "SELECT time, (SELECT count(*) FROM records WHERE first_run = run"
        " AND record IN (SELECT record FROM passages)) AS added"
        f" FROM runs ORDER BY run DESC LIMIT {_SHOWN}"
    )
    return [dict(row) for row in rows]
