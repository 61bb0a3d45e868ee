"""The model's attention to each word, kept for a few of the findings."""

import json
import sqlite3
from collections.abc import Iterable, Sequence

from suggestmine.workspace.groups import fitness_to_lead

_LEADING_GROUPS, _SAMPLE_OF_A_DOMAIN = 60, 30


def wanting_attention(db: sqlite3.Connection) -> list[tuple[str, str, str | None, str]]:
    """(id, text, context, pack) of a sample of each domain, and of each leading group's lead."""
    db.create_function("fitness_to_lead", 3, fitness_to_lead)
    rows = db.execute(
        f"""WITH quotes AS MATERIALIZED (
            SELECT suggestion_id, group_id, person, row_number() OVER (
                PARTITION BY group_id ORDER BY
                    fitness_to_lead(text, coalesce(phrase, text), coalesce(title, '')) DESC,
                    score * sureness DESC, suggestion_id) AS place
            FROM found_mentions LEFT JOIN group_titles USING (group_id)),
        largest AS (
            SELECT group_id FROM quotes GROUP BY group_id
            ORDER BY count(DISTINCT person) DESC, group_id LIMIT {_LEADING_GROUPS})
        SELECT suggestion_id, text, context, scored_by FROM (
            SELECT *, row_number() OVER (PARTITION BY domain ORDER BY suggestion_id) AS place
            FROM findings) JOIN records USING (record)
        WHERE suggestion_id NOT IN (SELECT suggestion_id FROM attention)
            AND (place <= {_SAMPLE_OF_A_DOMAIN} OR suggestion_id IN
                (SELECT suggestion_id FROM quotes WHERE place = 1 AND group_id IN largest))"""
    )
    return [tuple(row) for row in rows]


def store_attention(
    db: sqlite3.Connection, rows: Iterable[tuple[str, Sequence[tuple[int, int, float]]]]
) -> None:
    db.executemany(
        "INSERT INTO attention VALUES (?, ?)",
        [(id, json.dumps([(a, b, round(w, 4)) for a, b, w in words])) for id, words in rows],
    )


def forget_attention(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM attention")
