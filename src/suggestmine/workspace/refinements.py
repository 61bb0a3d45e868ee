"""What a language model may still rearrange, the change that it makes, and its saved replies."""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from suggestmine.errors import InputError
from suggestmine.grouping.marking import Marked, span_of
from suggestmine.suggestions.kinds import KINDS
from suggestmine.text.language import ENGLISH, UNDETERMINED
from suggestmine.workspace import history
from suggestmine.workspace.descriptions import corrected_values, current_themes, theme_titles
from suggestmine.workspace.groups import load_some_groups
from suggestmine.workspace.history import BY_MODEL, Row
from suggestmine.workspace.mentions import in_groups, placed_mentions, store_mentions
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.record_languages import main_language
from suggestmine.workspace.store import get_setting

_MOST_KNOWN, _KNOWN_TITLE_CHARS, _MOST_THEMES = 60, 80, 20
_WORDING_CHARS = 16  # a mention's key starts with its wording


class Open(NamedTuple):
    """A mention that no refinement has considered, and that the user has not placed."""

    key: str
    group_id: str | None  # None if its sentence is no finding
    people: int
    phrase: str


class Doubtful(NamedTuple):
    """A sentence under the threshold."""

    text: str
    kind: str  # that it comes closest to
    doubt: float


class Known(NamedTuple):
    """A group that the user corrected or a model titled. It keeps its title and its members."""

    group_id: str
    title: str


class Quote(NamedTuple):
    text: str  # the sentence
    start: int  # of the mention in it
    end: int
    question: str
    place: tuple[int, int, int]  # the passage, the sentence's start and the mention's


@dataclass(frozen=True)
class Backlog:
    mentions: list[Open]
    known: list[Known]
    themes: list[str]  # the titles of those that the user or a model named
    language: str


def load_backlog(db: sqlite3.Connection, privacy: Privacy) -> Backlog:
    if get_setting(db, "has_format_1_groups"):
        raise InputError("an earlier version made these groups. Run `mine --regroup` once first.")
    hers, considered = _users_groups(db), corrected_values(db, "considered")
    placed = [mention for mention in placed_mentions(db) if not mention.is_tip]
    mentions = [
        Open(m.key, m.group_id, m.people, m.phrase)
        for m in placed
        if m.group_id not in hers and m.key[:_WORDING_CHARS] not in considered
    ]
    named, people = hers | corrected_values(db, "title").keys(), Counter[str]()
    for mention in placed:
        if mention.group_id in named:
            people[mention.group_id] += mention.people
    leading = load_some_groups(db, [g for g, _ in people.most_common(_MOST_KNOWN)], privacy)
    # The smaller ones are not shown, so nothing may be moved out of them either.
    closed = people.keys() - {group.group_id for group in leading}
    titles = theme_titles(db)
    themes = Counter(titles.get(key, key) for key in _settled_themes(db).values())
    return Backlog(
        [mention for mention in mentions if mention.group_id not in closed],
        [Known(g.group_id, " ".join(g.title.split())[:_KNOWN_TITLE_CHARS]) for g in leading],
        [privacy.text(title)[:_KNOWN_TITLE_CHARS] for title, _ in themes.most_common(_MOST_THEMES)],
        main_language(db),
    )


def load_doubtful(db: sqlite3.Connection, limit: int) -> dict[str, Doubtful]:
    """By wording: those nearest the threshold, in English records since the last refinement.
    None under a threshold that the user gave, which is meant exactly."""
    if get_setting(db, "threshold") or "problem" not in get_setting(db, "rules")["kinds"]:
        return {}
    last = history.in_force(db, "refinement", "groups")
    rows = db.execute(
        """SELECT wording, s.text, logits, max(doubt)
        FROM sentences AS s JOIN passages USING (passage) JOIN records USING (record)
        WHERE record > ? AND doubt > 0 AND language IN (?, ?) AND wording NOT IN (
            SELECT wording FROM findings UNION SELECT wording FROM sentences
            JOIN corrections ON subject = 'kind' AND target = suggestion_id)
        GROUP BY wording ORDER BY 4 DESC, wording LIMIT ?""",
        (json.loads(last["detail"])["last_record"] if last else 0, ENGLISH, UNDETERMINED, limit),
    )
    doubtful = {}
    for wording, text, stored, doubt in rows:
        logits = dict(zip(KINDS, np.frombuffer(stored, "<f4").tolist(), strict=True))
        doubtful[wording] = Doubtful(
            text, max(("request", "problem"), key=logits.__getitem__), doubt
        )
    return doubtful


def load_quotes(
    db: sqlite3.Connection, privacy: Privacy, mentions: Sequence[Open]
) -> dict[Open, Quote]:
    """Each where it was first said. A whole passage is masked at once, since an address may
    straddle two sentences."""
    rows = db.execute(
        """SELECT s.text, p.text, question, passage, start, end, min(sentence)
        FROM json_each(?) AS wanted CROSS JOIN sentences AS s ON wording = wanted.value
        JOIN passages AS p USING (passage) GROUP BY wanted.key ORDER BY wanted.key""",
        (json.dumps([mention.key[:_WORDING_CHARS] for mention in mentions]),),
    )
    mask, quotes = cache(privacy.text), {}
    for mention, row in zip(mentions, rows, strict=True):
        sentence, whole, question, passage, start, end, _ = row
        first, last = span_of(mention.phrase, sentence)
        place = (passage, start, first)
        quotes[mention] = Quote(mask(whole)[start:end], first, last, mask(question or ""), place)
    return quotes


def store_unmarked(db: sqlite3.Connection, main: Sequence[Marked], fingerprint: str) -> None:
    """The main mentions of sentences that were no findings, unless they are stored already."""
    has = "SELECT 1 FROM mentions WHERE mention = ? AND vector NOTNULL"
    new = {m.key: [m] for m in main if not db.execute(has, (m.key,)).fetchone()}
    store_mentions(db, new, fingerprint)


def with_members(db: sqlite3.Connection, groups: Iterable[str]) -> set[str]:
    among, values = in_groups(groups)
    rows = db.execute(f"SELECT DISTINCT group_id FROM found_mentions WHERE {among}", values)
    return {group_id for (group_id,) in rows}


def record_refinement(
    db: sqlite3.Connection,
    model: str,
    homes: Mapping[Open, str],
    titles: Mapping[str, str],
    admitted: Mapping[str, str],
    considered: Collection[str],
) -> int:
    """A mention that stays in its group gets a row too, which holds it there through --regroup."""
    (last_record,) = db.execute("SELECT max(record) FROM records").fetchone()
    rows = [Row("refinement", "groups", model, {"last_record": last_record})]
    rows += [Row("admitted", wording, kind, {}) for wording, kind in admitted.items()]
    rows += [Row("group", m.key, group, {"from": m.group_id}) for m, group in homes.items()]
    rows += [Row("title", group, title, {}) for group, title in titles.items()]
    wordings = sorted({key[:_WORDING_CHARS] for key in considered})
    rows += [Row("considered", wording, "", {}) for wording in wordings]
    said = "The language model {model} refined the groups"
    return history.record(db, _marked(rows), said, model=model)


def name_themes(db: sqlite3.Connection, change: int, titles: Mapping[str, str]) -> dict[str, str]:
    """Put groups in the themes of these titles, but for those in a theme of the user's. Returns
    the theme's key for every group that has one from her or from a model."""
    settled, hers, named = _settled_themes(db), _users_themes(db), theme_titles(db)
    keys = {named.get(key, key).casefold(): key for key in sorted(set(settled.values()))}
    rows = []
    for group, title in titles.items():
        if settled.get(group) not in hers:
            if title.casefold() not in keys:
                keys[title.casefold()] = f"{history.added_theme(change)}.{len(keys) + 1}"
                rows.append(Row("theme_title", keys[title.casefold()], title, {}))
            rows.append(Row("theme", group, keys[title.casefold()], {}))
    history.add_rows(db, change, _marked(rows))
    return _settled_themes(db)


def add_to_themes(db: sqlite3.Connection, change: int, themes: Mapping[str, str]) -> None:
    history.add_rows(db, change, _marked(Row("theme", *pair, {}) for pair in themes.items()))


def last_refinement(db: sqlite3.Connection) -> int | None:
    row = history.in_force(db, "refinement", "groups")
    return row["change"] if row else None


def saved_reply(db: sqlite3.Connection, request: str) -> str | None:
    row = db.execute("SELECT reply FROM model_replies WHERE request = ?", (request,)).fetchone()
    return row[0] if row else None


def save_reply(db: sqlite3.Connection, request: str, reply: str) -> None:
    db.execute("INSERT OR REPLACE INTO model_replies VALUES (?, ?)", (request, reply))


def _marked(rows: Iterable[Row]) -> list[Row]:
    return [row._replace(detail=row.detail | BY_MODEL) for row in rows]


def _users_groups(db: sqlite3.Connection) -> set[str]:
    """Those that she described, tracks, or moved something into or out of."""
    rows = db.execute(
        """SELECT target FROM corrected_by_user
            WHERE subject IN ('title', 'status', 'theme') AND value != ''
        UNION SELECT value FROM corrected_by_user WHERE subject IN ('group', 'track')
        UNION SELECT json_extract(detail, '$.from') FROM corrected_by_user
            WHERE subject = 'group' AND json_extract(detail, '$.collected') IS NULL"""
    )
    return {group_id for (group_id,) in rows if group_id}


def _users_themes(db: sqlite3.Connection) -> set[str]:
    rows = db.execute(
        "SELECT iif(subject = 'theme_title', target, value) FROM corrected_by_user"
        " WHERE subject IN ('theme', 'theme_title', 'theme_merge') AND value != ''"
    )
    return {key for (key,) in rows}


def _settled_themes(db: sqlite3.Connection) -> dict[str, str]:
    """By group, where the user or a model has had a say in the theme."""
    moved, named = corrected_values(db, "theme"), _users_themes(db) | theme_titles(db).keys()
    return {g: key for g, key in current_themes(db).items() if g in moved or key in named}
