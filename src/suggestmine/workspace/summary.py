"""What a workspace holds, in numbers."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

from suggestmine.workspace.sources import MinedSource, list_sources, total_skipped
from suggestmine.workspace.store import get_setting

SUMMARY_FORMAT = 1
_MINED = "FROM records WHERE NOT is_foreign AND record IN (SELECT record FROM passages)"


@dataclass(frozen=True)
class Summary:
    """Counts cover the whole workspace; those from `skipped` to `detected`, the latest run."""

    records: int
    sentences: int
    suggestions: int  # every finding, problems too
    kinds: dict[str, int]
    domains: dict[str, int]
    groups: int
    threads: int
    model: str
    threshold: float
    skipped: dict[str, int]
    new: int
    changed: int
    unchanged: int
    warnings: list[str]
    detected: list[dict[str, Any]]
    people: int
    total_skipped: dict[str, int]
    sources: list[MinedSource]


def summarise(db: sqlite3.Connection) -> Summary:
    def number(query: str) -> int:
        return db.execute(query).fetchone()[0]

    def counts(column: str) -> dict[str, int]:
        query = f"SELECT {column}, count(*) FROM findings GROUP BY 1 ORDER BY 2 DESC, 1"
        return dict(db.execute(query).fetchall())

    latest = db.execute("SELECT log FROM runs ORDER BY run DESC").fetchone()
    kinds = counts("coalesce(kind, 'suggestion')")
    return Summary(
        records=number(f"SELECT count(*) {_MINED}"),
        sentences=number("SELECT count(*) FROM sentences"),
        suggestions=sum(kinds.values()),
        kinds=kinds,
        domains=counts("domain"),
        groups=number("SELECT count(DISTINCT group_id) FROM found_mentions"),
        threads=number("SELECT count(DISTINCT thread_id) FROM records"),
        model=get_setting(db, "model_name"),
        threshold=get_setting(db, "threshold_in_use"),
        people=number(f"SELECT count(DISTINCT author) + count(*) - count(author) {_MINED}"),
        total_skipped=total_skipped(db),
        sources=list_sources(db),
        **json.loads(latest["log"]),
    )
