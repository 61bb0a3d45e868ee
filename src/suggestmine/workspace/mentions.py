"""The mentions of a workspace's findings, with their vectors and the groups they were put in."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import Floats
from suggestmine.grouping.marking import Marked
from suggestmine.text.language import ENGLISH

_PAGE = 5000


class Placed(NamedTuple):
    """A distinct mention of today's findings."""

    key: str
    group_id: str  # with the user's corrections; its own while it is new
    is_new: bool
    is_moved: bool
    is_tip: bool
    people: int
    phrase: str
    wish: float
    sureness: float
    checksum: int  # of the sentences that say it


def to_mark(db: sqlite3.Connection, english_model: str) -> list[tuple[str, str, str, str | None]]:
    """The findings and near misses, as (wording, one text, its language, the model that has read
    it), but for those that are only in English and that its model has read. A wording counts as
    English if any English record has it."""
    rows = db.execute(
        """WITH in_other_languages AS (
            SELECT wording FROM records CROSS JOIN passages USING (record)
            CROSS JOIN sentences USING (passage) WHERE language != ?1)
        SELECT wording, min(text), iif(max(language = ?1), ?1, min(language)), marked_by FROM (
            SELECT wording, text, record FROM findings UNION ALL SELECT wording, s.text, record
            FROM sentences AS s JOIN passages USING (passage) WHERE near_kind NOTNULL)
        JOIN records USING (record) LEFT JOIN wordings USING (wording)
        WHERE marked_by IS NOT ?2 OR wording IN in_other_languages GROUP BY +wording""",
        (ENGLISH, english_model),
    )
    return [tuple(row) for row in rows]


def store_mentions(
    db: sqlite3.Connection, marked: Mapping[str, Sequence[Marked]], fingerprint: str
) -> None:
    """A wording that another model had read keeps its mentions and their groups, and gains none:
    a ranking must not change by itself."""
    query = (
        "SELECT mention, wording FROM mentions WHERE wording IN (SELECT value FROM json_each(?))"
    )
    earlier = dict(db.execute(query, (json.dumps(list(marked)),)).fetchall())
    known = set(earlier.values())
    db.executemany(
        "INSERT INTO wordings (wording, marked_by) VALUES (?1, ?2)"
        " ON CONFLICT DO UPDATE SET marked_by = ?2, area = NULL",
        ((wording, fingerprint) for wording in marked),
    )
    db.executemany("UPDATE mentions SET vector = NULL WHERE mention = ?", zip(earlier))
    db.executemany(
        "INSERT INTO mentions (mention, wording, phrase, wish, sureness, vector)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
        " ON CONFLICT DO UPDATE SET phrase = ?3, wish = ?4, sureness = ?5, vector = ?6",
        (
            (m.key, wording, m.phrase, m.wish, m.sureness, m.vector.astype("<f2").tobytes())
            for wording, own in marked.items()
            for m in own
            if m.key in earlier or wording not in known
        ),
    )


def in_groups(groups: Iterable[str] | None) -> tuple[str, dict[str, str]]:
    """A condition on `found_mentions`, with its values. The view works out each row's group, so
    the wordings that may be in these are named too: an index finds those."""
    if groups is None:
        return "TRUE", {}
    wanted = "(SELECT value FROM json_each(:groups))"
    wordings = (
        f"SELECT wording FROM mentions WHERE group_id IN {wanted} UNION SELECT"
        f" substr(target, 1, 16) FROM corrections WHERE subject = 'group' AND value IN {wanted}"
        " UNION SELECT substr(value, 2, 16) FROM json_each(:groups)"
    )
    return f"group_id IN {wanted} AND wording IN ({wordings})", {"groups": json.dumps(list(groups))}


def placed_mentions(db: sqlite3.Connection, groups: Iterable[str] | None = None) -> list[Placed]:
    """Those that have a vector, in all groups or in these."""
    return _placed(db, *in_groups(groups))


def placed_in_near_misses(db: sqlite3.Connection, wordings: Iterable[str]) -> list[Placed]:
    """Those of the wordings that a sentence just under its threshold has."""
    near = (
        "SELECT wording FROM json_each(:wordings) CROSS JOIN sentences ON wording = value"
        " WHERE near_kind NOTNULL"
    )
    return _placed(db, f"wording IN ({near})", {"wordings": json.dumps(list(wordings))})


def _placed(db: sqlite3.Connection, among: str, values: Mapping[str, str]) -> list[Placed]:
    rows = db.execute(
        "SELECT mention, group_id, is_new, is_moved, min(kind IS 'tip'), count(DISTINCT person),"
        f" phrase, wish, sureness, sum(sentence) FROM found_mentions WHERE {among}"
        " AND phrase NOTNULL AND mention NOT IN (SELECT mention FROM mentions WHERE vector IS NULL)"
        " GROUP BY mention ORDER BY mention",
        values,
    )
    return list(map(Placed._make, rows))


def vectors_of(db: sqlite3.Connection, keys: Sequence[str]) -> Floats:
    query = (
        "SELECT vector FROM json_each(?) AS wanted CROSS JOIN mentions ON mention = wanted.value"
        " ORDER BY wanted.key"
    )
    pages = (json.dumps(keys[start : start + _PAGE]) for start in range(0, len(keys), _PAGE))
    stored = b"".join(b"".join(row[0] for row in db.execute(query, (page,))) for page in pages)
    return np.frombuffer(stored, "<f2").reshape(len(keys), -1).astype(np.float32)


def all_vectors(db: sqlite3.Connection) -> tuple[dict[str, int], NDArray[np.float16]]:
    """Each key's row, and the rows. In the table's own order, this is quicker than by key."""
    rows: dict[str, int] = {}
    stored = bytearray()
    for key, vector in db.execute("SELECT mention, vector FROM mentions WHERE vector NOTNULL"):
        rows[key] = len(rows)
        stored += vector
    return rows, np.frombuffer(stored, "<f2").reshape(len(rows), -1)


def near_misses(db: sqlite3.Connection) -> list[str]:
    """The keys of their main mentions, for those that no group has taken in."""
    rows = db.execute(
        "SELECT mention FROM mentions WHERE group_id IS NULL AND EXISTS"
        " (SELECT 1 FROM sentences WHERE wording = mention AND near_kind NOTNULL)"
    )
    return [key for (key,) in rows]


def store_groups(db: sqlite3.Connection, groups: Mapping[str, str]) -> None:
    db.executemany("UPDATE mentions SET group_id = ?2 WHERE mention = ?1", groups.items())


def current_groups(db: sqlite3.Connection) -> dict[str, str]:
    """Of every mention that is in one, a finding today or not."""
    rows = db.execute(
        "SELECT mention, group_id FROM mentions WHERE group_id IS NOT NULL"
        " UNION ALL SELECT target, value FROM corrected WHERE subject = 'group'"
    )
    return dict(rows.fetchall())


def forget_groups(db: sqlite3.Connection) -> None:
    """What the model decided, but for the themes. The user's corrections stay."""
    for table in ("wordings", "group_titles"):
        db.execute(f"DELETE FROM {table}")
    db.execute("DELETE FROM settings WHERE name = 'has_format_1_groups'")


def without_area(db: sqlite3.Connection) -> list[str]:
    """Wordings, each the key of its main mention."""
    rows = db.execute(
        "SELECT wording FROM wordings WHERE area IS NULL AND marked_by IS NOT NULL"
        " AND wording IN (SELECT wording FROM findings)"
    )
    return [wording for (wording,) in rows]


def store_areas(db: sqlite3.Connection, areas: Iterable[tuple[str, str]]) -> None:
    db.executemany("UPDATE wordings SET area = ?2 WHERE wording = ?1", areas)


def forget_areas(db: sqlite3.Connection) -> None:
    db.execute("UPDATE wordings SET area = NULL")
