"""The runs of `mine` that read something."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator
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
        "SELECT time, (SELECT count(*) FROM records WHERE first_run = run AND NOT is_foreign"
        " AND record IN (SELECT record FROM passages)) AS added"
        f" FROM runs ORDER BY run DESC LIMIT {_SHOWN}"
    )
    return [dict(row) for row in rows]


def detections(db: sqlite3.Connection) -> dict[str, dict[str, Any]]:
    """How each source was last read."""
    return {found["source"]: found for _, log in _logs(db) for found in log["detected"]}


def forget_source(db: sqlite3.Connection, source: str) -> None:
    """Take a source out of the logs. A run that is left with none has counted nothing."""
    names_it = re.compile(rf"(?<![^ /]){re.escape(source)}(?![\w\[-]|\.\w)")
    for run, log in _logs(db):
        log["detected"] = [found for found in log["detected"] if found["source"] != source]
        log["warnings"] = [warning for warning in log["warnings"] if not names_it.search(warning)]
        if not db.execute("SELECT 1 FROM readings WHERE run = ?", (run,)).fetchone():
            log |= {"new": 0, "changed": 0, "unchanged": 0, "skipped": {}, "warnings": []}
        _rewrite(db, run, log)


def forget_lines(db: sqlite3.Connection, sources: Collection[str]) -> None:
    """A warning about one line of a file may quote it, and doesn't say whose it is."""
    starts = tuple(f"{source}: line " for source in sources)
    for run, log in _logs(db):
        _rewrite(
            db, run, log | {"warnings": [w for w in log["warnings"] if not w.startswith(starts)]}
        )


def _logs(db: sqlite3.Connection) -> Iterator[tuple[int, dict[str, Any]]]:
    rows = db.execute("SELECT run, log FROM runs ORDER BY run").fetchall()
    return ((run, json.loads(log)) for run, log in rows)


def _rewrite(db: sqlite3.Connection, run: int, log: dict[str, Any]) -> None:
    db.execute("UPDATE runs SET log = ? WHERE run = ?", (json.dumps(log), run))
