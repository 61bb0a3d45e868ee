"""Full-text search over a workspace's records and findings."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from suggestmine.acts import triage
from suggestmine.errors import InputError
from suggestmine.suggestions.kinds import KINDS
from suggestmine.text.normalise import words
from suggestmine.text.scripts import JOINED_LANGUAGES, JOINED_RUN
from suggestmine.workspace.store import get_setting
from suggestmine.workspace.threads import load_thread
from suggestmine.workspace.whole_posts import own_part, text_of, unpack

_Values = dict[str, Any]

_MAX_QUERY_WORDS = 64
# The index can't see into a run of text with no spaces, so those are read through.
_MATCHES = f"""
    SELECT m.passage, m.text, m.field, r.record, r.source, r.record_id, r.thread_id, r.title,
        r.link, r.opens, r.whole, coalesce(c.value, a.act) AS act,
        CASE WHEN c.value IS NULL THEN a.acts ELSE json_array(c.value) END AS acts
    FROM (
        SELECT p.record, p.passage, p.text, p.field, 0 AS is_unmined, rank
        FROM passage_words JOIN passages AS p ON p.passage = passage_words.rowid
        WHERE passage_words MATCH :query
        UNION ALL
        SELECT rowid, NULL, NULL, NULL, 1, rank FROM whole_words WHERE whole_words MATCH :query
        UNION ALL
        SELECT record, passage, text, field, 0, length(text) FROM passages
        WHERE record IN (
                SELECT record FROM records WHERE :is_joined OR language IN {JOINED_LANGUAGES})
            AND holds_query(text)
            AND passage NOT IN (SELECT rowid FROM passage_words WHERE passage_words MATCH :query)
    ) AS m
    JOIN records AS r USING (record)
    LEFT JOIN post_acts AS a USING (record)
    LEFT JOIN corrected AS c ON c.subject = 'act' AND c.target = r.uid
    ORDER BY is_unmined, rank"""
_HAS_ACT = "(:act IS NULL OR :act IN (SELECT value FROM json_each(m.acts)))"


@dataclass(frozen=True)
class Hit:
    text: str
    source: str
    record_id: str
    link: str | None
    thread_id: str | None
    title: str | None  # the thread's
    act: str | None
    kind: str | None = None
    # Only by similarity, and the last three only for a thread:
    score: float | None = None
    status: str | None = None
    solution: str | None = None
    solution_post_id: str | None = None


def search_workspace(
    db: sqlite3.Connection, query: str, kind: str | None, act: str | None, limit: int
) -> list[Hit]:
    """Best match first. Every word must occur, in any form; none is an operator."""
    kind, act = checked_filters(db, kind, act)
    values: _Values = {"query": _expression(query), "is_joined": bool(JOINED_RUN.search(query))}
    values |= {"kind": kind, "act": act}
    db.create_function("holds_query", 1, partial(_holds, *_terms(query)))
    matches = f"({_MATCHES} LIMIT -1) AS m"  # a limit makes SQLite keep a subquery's order
    if kind:
        return _findings(db, matches, values, query, limit)
    hits = _solutions(db, matches, values, limit) if act == "solution" else {}
    for row in db.execute(f"SELECT * FROM {matches} WHERE {_HAS_ACT}", values):
        if len(hits) >= limit:
            break
        hits.setdefault(row["record"], hit_of(row, _matched_text(row), row["act"]))
    return list(hits.values())[:limit]


def texts_with_words(texts: Iterable[str], query: str) -> list[int]:
    """The indices of those that hold every word, in any form, best match first."""
    rows, holds = list(enumerate(texts)), partial(_holds, *_terms(query))
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = 'porter unicode61')")
        db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", rows)
        best = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank"
        found = [index for (index,) in db.execute(best, (_expression(query),))]
    return list(dict.fromkeys([*found, *(index for index, text in rows if holds(text))]))


def _terms(query: str) -> tuple[list[str], list[str]]:
    """Its runs of joined words, and its other words."""
    return JOINED_RUN.findall(query), words(JOINED_RUN.sub(" ", query))


def _expression(query: str) -> str:
    terms = list(chain(*_terms(query)))
    if not 0 < len(terms) <= _MAX_QUERY_WORDS:
        raise InputError(
            f"the query has {len(terms)} words. Give 1 to {_MAX_QUERY_WORDS}"
            + (", or use --similar." if terms else ".")
        )
    return " ".join(f'"{term}"' for term in terms)


def _holds(runs: list[str], spaced: list[str], text: str) -> bool:
    """Whether a text with joined words has the runs anywhere, and the other terms as words."""
    lower = text.lower()
    if not all(term in lower for term in (*runs, *spaced)) or not JOINED_RUN.search(text):
        return False
    return set(spaced) <= set(words(JOINED_RUN.sub(" ", text)))


def checked_filters(
    db: sqlite3.Connection, kind: str | None, act: str | None
) -> tuple[str | None, str | None]:
    return _known("kind", kind, KINDS[1:]), _known("act", act, get_setting(db, "acts") or [])


def post_text(row: sqlite3.Row, mined: str) -> str:
    """What its author wrote, code and links included."""
    return text_of(unpack(own_part(row["whole"]))) or mined


def _matched_text(row: sqlite3.Row) -> str:
    if row["text"] is None:
        return text_of(unpack(row["whole"]))
    return row["text"] if row["field"] == "title" else post_text(row, row["text"])


def _known(name: str, value: str | None, known: list[str] | tuple[str, ...]) -> str | None:
    spelled = {option.lower(): option for option in known}
    if value is not None and value.lower() not in spelled:
        cure = f"Use one of: {', '.join(known)}." if known else "This workspace has no threads."
        raise InputError(f'unknown {name} "{value}". {cure}')
    return value and spelled[value.lower()]


def _findings(
    db: sqlite3.Connection, matches: str, values: _Values, query: str, limit: int
) -> list[Hit]:
    """The finding itself must match, not only the review around it."""
    rows = db.execute(
        f"SELECT f.text AS quote, m.* FROM {matches} JOIN findings AS f USING (passage)"
        f" WHERE f.kind = :kind AND {_HAS_ACT}",
        values,
    ).fetchall()
    found = [rows[index] for index in texts_with_words([row[0] for row in rows], query)[:limit]]
    return [hit_of(row, row["quote"], row["act"], values["kind"]) for row in found]


def _solutions(db: sqlite3.Connection, matches: str, values: _Values, limit: int) -> dict[int, Hit]:
    """The solutions of threads whose question matches, each thread's best one first."""
    asked = db.execute(f"SELECT thread_id FROM {matches} WHERE opens OR act = 'question'", values)
    hits: dict[int, Hit] = {}
    for thread_id in dict.fromkeys(row[0] for row in asked.fetchall()):
        stored = load_thread(db, thread_id)
        acts = stored.acts
        best = triage(stored.thread, acts).solution_post_id
        posts = zip(stored.thread.posts, acts, stored.rows, strict=True)
        for post, own, row in sorted(posts, key=lambda item: item[0].post_id != best):
            if post.post_id == best or "solution" in own.acts:
                hits[row["record"]] = hit_of(row, post_text(row, post.text), "solution")
        if len(hits) >= limit:
            break
    return hits


def hit_of(row: sqlite3.Row, text: str, act: str | None, kind: str | None = None) -> Hit:
    source, record_id, link = row["source"], row["record_id"], row["link"]
    return Hit(text, source, record_id, link, row["thread_id"], row["title"], act or None, kind)
