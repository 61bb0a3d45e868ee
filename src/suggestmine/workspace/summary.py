"""What a workspace holds, in numbers."""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from suggestmine.workspace.findings import NO_KIND, Finding
from suggestmine.workspace.sources import MinedSource, list_sources, total_skipped
from suggestmine.workspace.store import get_setting

SUMMARY_FORMAT = 1
_RECORDS_AND_PEOPLE = """
    SELECT count(*), count(DISTINCT author) + count(*) - count(author) FROM records
    WHERE NOT is_foreign AND record IN (SELECT record FROM passages)"""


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


def summarise(db: sqlite3.Connection, findings: Collection[Finding], groups: int) -> Summary:
    """Given all of its findings, and how many groups they are in."""

    def number(query: str) -> int:
        return db.execute(query).fetchone()[0]

    latest = db.execute("SELECT log FROM runs ORDER BY run DESC").fetchone()
    records, people = db.execute(_RECORDS_AND_PEOPLE).fetchone()
    return Summary(
        records=records,
        sentences=number("SELECT count(*) FROM sentences"),
        suggestions=len(findings),
        kinds=_counted(finding.kind or NO_KIND for finding in findings),
        domains=_counted(finding.domain for finding in findings),
        groups=groups,
        threads=number("SELECT count(DISTINCT thread_id) FROM records WHERE thread_id NOTNULL"),
        model=get_setting(db, "model_name"),
        threshold=get_setting(db, "threshold_in_use"),
        people=people,
        total_skipped=total_skipped(db),
        sources=list_sources(db),
        **json.loads(latest["log"]),
    )


def _counted(values: Iterable[str]) -> dict[str, int]:
    """The commonest first."""
    return dict(sorted(Counter(values).items(), key=lambda item: (-item[1], item[0])))
