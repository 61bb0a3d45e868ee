"""The model's attention to each word, kept for a few of the findings."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nsmallest
from itertools import chain

from suggestmine.workspace.groups import fitness_to_lead
from suggestmine.workspace.mentions import in_groups

_LEADING_GROUPS, _SAMPLE_OF_A_DOMAIN = 60, 30


def deserving_attention(db: sqlite3.Connection) -> list[str]:
    """The ids of each leading group's lead, and of a sample of each domain."""
    people, by_domain = defaultdict(set), defaultdict(set)
    for group_id, person, domain, suggestion_id in db.execute(
        "SELECT group_id, person, domain, suggestion_id FROM found_mentions"
    ):
        people[group_id].add(person)
        by_domain[domain].add(suggestion_id)
    among, values = in_groups(nsmallest(_LEADING_GROUPS, people, lambda g: (-len(people[g]), g)))
    db.create_function("fitness_to_lead", 3, fitness_to_lead)
    rows = db.execute(
        f"""SELECT suggestion_id FROM (
            SELECT suggestion_id, row_number() OVER (
                PARTITION BY group_id ORDER BY
                    fitness_to_lead(text, coalesce(phrase, text), coalesce(title, '')) DESC,
                    score * sureness DESC, suggestion_id) AS place
            FROM found_mentions LEFT JOIN group_titles USING (group_id) WHERE {among})
        WHERE place = 1""",
        values,
    )
    samples = (nsmallest(_SAMPLE_OF_A_DOMAIN, own) for own in by_domain.values())
    return [*(suggestion_id for (suggestion_id,) in rows), *chain.from_iterable(samples)]


def without_attention(
    db: sqlite3.Connection, ids: Sequence[str]
) -> list[tuple[str, str, str | None, str]]:
    """Each as (id, text, context, pack)."""
    rows = db.execute(
        "SELECT suggestion_id, s.text, context, scored_by FROM sentences AS s"
        " JOIN passages USING (passage) JOIN records USING (record) WHERE suggestion_id IN"
        " (SELECT value FROM json_each(?) EXCEPT SELECT suggestion_id FROM attention)",
        (json.dumps(ids),),
    )
    return [tuple(row) for row in rows]


def store_attention(
    db: sqlite3.Connection, rows: Iterable[tuple[str, Sequence[tuple[int, int, float]]]]
) -> None:
    db.executemany(
        "INSERT INTO attention VALUES (?, ?)",
        [(id, json.dumps([(a, b, round(w, 4)) for a, b, w in words])) for id, words in rows],
    )


def keep_only(db: sqlite3.Connection, ids: Sequence[str], before: int) -> None:
    """Forget all but those of the findings whose sentence's key comes before that one."""
    db.execute(
        "DELETE FROM attention WHERE suggestion_id NOT IN (SELECT suggestion_id FROM json_each(?)"
        " CROSS JOIN sentences ON suggestion_id = value WHERE sentence < ?)",
        (json.dumps(ids), before),
    )
