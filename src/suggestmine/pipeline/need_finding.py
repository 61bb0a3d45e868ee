"""Put a workspace's new findings into groups and areas. Earlier ones keep their groups."""

import sqlite3
from collections.abc import Callable, Mapping
from itertools import groupby
from operator import itemgetter

import numpy as np

from suggestmine.encoder.embedder import Embedder
from suggestmine.encoder.locating import DEFAULT_ENCODER
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.assignment import Request, assign_groups
from suggestmine.grouping.phrases import core_phrase, gist
from suggestmine.grouping.titles import title_of
from suggestmine.progress import Progress
from suggestmine.suggestions.areas import AreaSorter
from suggestmine.workspace.resume import ResumeCache
from suggestmine.workspace.store import get_setting, put_settings

_PAGE = 2000


def embed_findings(
    db: sqlite3.Connection, embedder: Callable[[], Embedder], cache: ResumeCache, progress: Progress
) -> None:
    rows = db.execute(
        "SELECT wording, min(text) FROM findings"
        " WHERE wording NOT IN (SELECT wording FROM wordings) GROUP BY wording"
    ).fetchall()

    def compute(texts: list[str]) -> list[bytes]:
        vectors = embedder().embed([gist(core_phrase(text)) for text in texts])
        return [vector.astype("<f2").tobytes() for vector in vectors]

    for start in range(0, len(rows), _PAGE):
        progress.step("Comparing findings", start, len(rows))
        wordings, texts = zip(*rows[start : start + _PAGE], strict=True)
        vectors = cache.through(DEFAULT_ENCODER.name, texts, compute)
        insert = "INSERT INTO wordings (wording, vector) VALUES (?, ?)"
        db.executemany(insert, zip(wordings, vectors, strict=True))
    progress.step("Comparing findings", len(rows), len(rows))


def group_findings(db: sqlite3.Connection) -> None:
    """Each kind is grouped apart. A wording that is several kinds goes with the first by name."""
    db.execute(
        """CREATE TEMP TABLE placed AS
        SELECT f.wording, min(f.text) AS text, min(coalesce(f.kind, '')) AS kind,
            w.group_id IS NULL AS is_new,
            iif(w.group_id IS NULL AND f.group_id = 'g' || f.wording, NULL, f.group_id) AS group_id
        FROM findings AS f JOIN wordings AS w USING (wording) GROUP BY f.wording"""
    )
    for (kind,) in db.execute("SELECT DISTINCT kind FROM placed WHERE is_new").fetchall():
        members = "FROM placed AS p JOIN wordings USING (wording) WHERE kind = ? ORDER BY wording"
        rows = db.execute(f"SELECT wording, text, p.group_id, is_new {members}", (kind,)).fetchall()
        vectors = _vectors(db.execute(f"SELECT vector {members}", (kind,)))
        requests = [Request(key, [(core_phrase(text), 1.0)], g) for key, text, g, _ in rows]
        groups = assign_groups(requests, vectors)
        db.executemany(
            "UPDATE wordings SET group_id = ? WHERE wording = ?",
            ((group, row[0]) for group, row in zip(groups, rows, strict=True) if row["is_new"]),
        )
    db.execute("DROP TABLE temp.placed")


def title_groups(db: sqlite3.Connection) -> None:
    """From each group's surer half: a doubtful finding is often no finding at all."""
    rows = db.execute("SELECT group_id, text FROM findings ORDER BY group_id, score DESC, text")
    for group, members in groupby(rows, itemgetter(0)):
        texts = [member[1] for member in members]
        title = title_of(texts[: max(len(texts) // 2, 3)])
        db.execute("INSERT OR REPLACE INTO group_titles VALUES (?, ?)", (group, title))


def sort_into_areas(
    db: sqlite3.Connection, areas: Mapping[str, str], embedder: Callable[[], Embedder]
) -> None:
    if get_setting(db, "areas_in_use") != areas:
        db.execute("UPDATE wordings SET area = NULL")
        put_settings(db, areas_in_use=areas)
    page = "SELECT vector, wording FROM wordings WHERE area IS NULL AND wording > ? ORDER BY 2"
    sorter, last = None, ""
    while rows := db.execute(f"{page} LIMIT {_PAGE}", (last,)).fetchall():
        sorter = sorter or AreaSorter(areas, embedder())
        names = sorter.sort(_vectors(rows))
        update = "UPDATE wordings SET area = ? WHERE wording = ?"
        db.executemany(update, zip(names, (row[1] for row in rows), strict=True))
        last = rows[-1][1]


def _vectors(rows: sqlite3.Cursor | list[sqlite3.Row]) -> Floats:
    return np.array([np.frombuffer(row[0], "<f2") for row in rows], np.float32)
