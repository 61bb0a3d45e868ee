"""Keep the model's attention for the quotes that the report leads with."""

import json
import sqlite3
from collections import defaultdict

from suggestmine.explain.attention import word_attention
from suggestmine.grouping.phrases import content_words
from suggestmine.suggestions.classifier import Classifier

_LEADING_GROUPS_OF_A_KIND, _SAMPLE_OF_A_DOMAIN = 20, 30
_QUOTE_CHARS = 200


def store_attention(db: sqlite3.Connection, classifier: Classifier, *, afresh: bool) -> None:
    if afresh:
        db.execute("DELETE FROM attention")
    rows = db.execute(
        "SELECT suggestion_id, text, context, kind, domain, group_id, person, score"
        " FROM findings ORDER BY suggestion_id"
    ).fetchall()
    titles = dict(db.execute("SELECT group_id, title FROM group_titles").fetchall())
    groups: dict[str | None, dict[str, list[sqlite3.Row]]] = defaultdict(lambda: defaultdict(list))
    domains: dict[str, list[sqlite3.Row]] = defaultdict(list)
    for row in rows:
        groups[row["kind"]][row["group_id"]].append(row)
        domains[row["domain"]].append(row)
    wanted = [row for members in domains.values() for row in members[:_SAMPLE_OF_A_DOMAIN]]
    for of_kind in groups.values():
        largest = sorted(of_kind, key=lambda group: -len({row["person"] for row in of_kind[group]}))
        wanted += [_typical(of_kind[g], titles[g]) for g in largest[:_LEADING_GROUPS_OF_A_KIND]]
    stored = {row[0] for row in db.execute("SELECT suggestion_id FROM attention")}
    missing = list({row[0]: row for row in wanted if row[0] not in stored}.values())
    if missing:
        contexts = [row["context"] if classifier.rules.reads_context else None for row in missing]
        weights = word_attention(classifier.runtime, [row["text"] for row in missing], contexts)
        db.executemany(
            "INSERT INTO attention VALUES (?, ?)",
            [
                (row[0], json.dumps([(start, end, round(w, 4)) for start, end, w in own]))
                for row, own in zip(missing, weights, strict=True)
            ],
        )


def _typical(members: list[sqlite3.Row], title: str) -> sqlite3.Row:
    """A confident quote of readable length that says what the title says."""
    topic = content_words(title)
    return max(
        members,
        key=lambda row: (
            len(topic & content_words(row["text"])),
            len(row["text"]) <= _QUOTE_CHARS,
            row["score"],
        ),
    )
