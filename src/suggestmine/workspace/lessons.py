"""What a workspace can teach a pack: the user's labels and moves, and what she left alone."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from suggestmine.encoder.weights import Floats
from suggestmine.errors import InputError
from suggestmine.suggestions.examples import Example
from suggestmine.text.language import UNDETERMINED
from suggestmine.workspace.mentions import placed_mentions, vectors_of
from suggestmine.workspace.store import get_setting, open_workspace, transaction
from suggestmine.workspace.training_data import judged_sentences

_MOST_SENTENCES, _MOST_MENTIONS = 4000, 5000
_SENTENCES = "FROM sentences JOIN passages USING (passage) JOIN records USING (record)"
_IS_JUDGED = "suggestion_id IN (SELECT target FROM corrections WHERE subject = 'kind')"
_IS_FOREIGN = """ifnull(:languages NOTNULL AND (is_language_sure OR :is_multilingual)
    AND language NOT IN (SELECT value FROM json_each(:languages)), FALSE)"""


@dataclass(frozen=True)
class Moves:
    """Whole groups of mentions, each with its group before the user moved any, and now."""

    vectors: Floats
    before: list[str]
    now: list[str]


@dataclass(frozen=True)
class Lessons:
    labels: list[Example]
    moves: Moves | None
    sample: list[tuple[str, str | None]]  # of the unjudged sentences, each with its context
    unjudged: int
    prevalence: float | None
    threshold: float | None
    foreign_labels: int = 0  # left out

    def check(self) -> None:
        if self.foreign_labels and not self.labels and not self.moves:
            raise InputError(
                "every label is in a language that this pack doesn't read. "
                "Use `suggestmine train --from multilingual`."
            )
        if not self.labels and not self.moves:
            raise InputError(
                "the workspace has nothing to learn from yet. In `suggestmine serve`, label some "
                "sentences, or merge or split some groups."
            )


def read_lessons(folder: Path, languages: Sequence[str] = ()) -> Lessons:
    """For a pack that reads these `languages`, or any. Another pack scores the rest."""
    with open_workspace(folder) as db, transaction(db, write=False):
        values = {
            "languages": json.dumps([*languages, UNDETERMINED]) if languages else None,
            "is_multilingual": bool(get_setting(db, "is_multilingual")),
        }
        query = f"SELECT suggestion_id {_SENTENCES} WHERE {_IS_JUDGED} AND {_IS_FOREIGN}"
        foreign = {suggestion_id for (suggestion_id,) in db.execute(query, values)}
        unjudged = f"{_SENTENCES} WHERE NOT {_IS_JUDGED} AND NOT {_IS_FOREIGN}"
        # Ids are hashes, so their order is a random one.
        query = f"SELECT sentences.text, context {unjudged} ORDER BY suggestion_id"
        return Lessons(
            [label for label in judged_sentences(db) if label.id not in foreign],
            _moves(db),
            [tuple(row) for row in db.execute(f"{query} LIMIT {_MOST_SENTENCES}", values)],
            db.execute(f"SELECT count(*) {unjudged}", values).fetchone()[0],
            get_setting(db, "prevalence"),
            get_setting(db, "threshold"),
            len(foreign),
        )


def _moves(db: sqlite3.Connection) -> Moves | None:
    """Only her own: not what a tracked need collected, or a language model moved."""
    rows = db.execute(
        "SELECT target, coalesce(json_extract(detail, '$.from'), group_id)"
        " FROM corrections JOIN mentions ON mention = target WHERE subject = 'group'"
        " AND coalesce(json_extract(detail, '$.collected'), json_extract(detail, '$.by_model'))"
        " IS NULL ORDER BY correction DESC"
    )
    first = {key: group for key, group in rows if group}
    now = {m.key: m.group_id for m in placed_mentions(db)} if first else {}
    before = {key: first.get(key, group) for key, group in now.items()}
    touched = {own[key] for key in now if before[key] != now[key] for own in (before, now)}
    if not touched:
        return None
    keys = sorted(now, key=lambda key: (now[key] not in touched, now[key]))[:_MOST_MENTIONS]
    return Moves(vectors_of(db, keys), [before[key] for key in keys], [now[key] for key in keys])
