"""A workspace's threads, with their acts and the user's corrections to them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from suggestmine.acts import PostActs, corrected
from suggestmine.acts.moves import Move
from suggestmine.records import Post, Thread

_FLAGS = ("accepted", "had_quote", "had_code", "had_link", "is_bot")
_FLAGS_IF_KNOWN = ("staff", "is_comment", "is_closed")
_POSTS = """
    SELECT r.*, a.act, a.acts, a.confidence, a.spans, a.outcome, a.move, a.merit,
        fixed_act.value AS fixed_act, fixed_outcome.value AS fixed_outcome
    FROM records AS r
    LEFT JOIN post_acts AS a USING (record)
    LEFT JOIN corrected AS fixed_act ON fixed_act.subject = 'act' AND fixed_act.target = r.uid
    LEFT JOIN corrected AS fixed_outcome
        ON fixed_outcome.subject = 'outcome' AND fixed_outcome.target = r.uid
    WHERE r.thread_id = ?
    ORDER BY r.opens DESC, r.position, r.time, r.record"""


@dataclass(frozen=True)
class StoredThread:
    """`thread.posts`, `rows` and `acts` are parallel. A post's `labels` hold its corrected act."""

    thread: Thread
    rows: list[sqlite3.Row]  # of the `records` table

    @property
    def acts(self) -> list[PostActs]:
        return [_acts(post, row) for post, row in zip(self.thread.posts, self.rows, strict=True)]


def all_threads(db: sqlite3.Connection) -> Iterator[StoredThread]:
    query = (
        "SELECT thread_id FROM records WHERE thread_id IS NOT NULL GROUP BY 1 ORDER BY min(record)"
    )
    for (thread_id,) in db.execute(query).fetchall():
        yield load_thread(db, thread_id)


def threads_of_same_askers(db: sqlite3.Connection, ids: Iterable[str]) -> list[StoredThread]:
    """Those threads, and any that could be their reposts."""
    query = """
        WITH wanted AS (SELECT value FROM json_each(?))
        SELECT thread_id FROM records WHERE thread_id IN wanted OR opens AND author IN (
            SELECT author FROM records WHERE opens AND thread_id IN wanted
        ) GROUP BY 1 ORDER BY min(record)"""
    return [load_thread(db, own) for (own,) in db.execute(query, (json.dumps([*ids]),)).fetchall()]


def has_threads(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM records WHERE thread_id IS NOT NULL").fetchone())


def unlabelled_threads(db: sqlite3.Connection) -> list[str]:
    rows = db.execute(
        "SELECT DISTINCT thread_id FROM records WHERE thread_id IS NOT NULL"
        " AND record NOT IN (SELECT record FROM post_acts)"
    )
    return [thread_id for (thread_id,) in rows]


def store_acts(
    db: sqlite3.Connection, stored: StoredThread, acts: Sequence[Sequence[object]]
) -> None:
    """For each post: the values of `post_acts` that follow its record."""
    rows = [(row["record"], *own) for row, own in zip(stored.rows, acts, strict=True)]
    db.executemany("INSERT OR REPLACE INTO post_acts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def forget_acts(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM post_acts")


def handled_threads(db: sqlite3.Connection) -> dict[str, dict[str, int]]:
    """When the user marked each: how many `posts` it had, and the workspace's `last_record`."""
    query = "SELECT target, detail FROM corrected WHERE subject = 'handled' AND value != ''"
    return {thread_id: json.loads(detail) for thread_id, detail in db.execute(query)}


def load_thread(db: sqlite3.Connection, thread_id: str) -> StoredThread:
    rows = db.execute(_POSTS, (thread_id,)).fetchall()
    passages = db.execute(
        "SELECT record, field, text FROM passages JOIN records USING (record)"
        " WHERE thread_id = ? ORDER BY record, passage",
        (thread_id,),
    )
    texts = {record: _body(list(own)) for record, own in groupby(passages, key=itemgetter(0))}
    posts: dict[str, Post] = {}
    for row in rows:
        # A table with a thread column may repeat an id; the models need them apart.
        post_id = row["uid"] if row["record_id"] in posts else row["record_id"]
        posts[post_id] = Post(
            post_id,
            texts.get(row["record"], ""),
            row["author"],
            datetime.fromisoformat(row["time"]) if row["time"] else None,
            row["reply_to"],
            labels=_labels(row),
            votes=row["votes"],
            **_flags(row),
        )
    title = next((row["title"] for row in rows if row["title"]), None)
    has_opening = any(row["opens"] for row in rows)
    return StoredThread(Thread(thread_id, tuple(posts.values()), title, has_opening), rows)


def _flags(row: sqlite3.Row) -> dict[str, Any]:
    known = {name: None if row[name] is None else bool(row[name]) for name in _FLAGS_IF_KNOWN}
    return known | {name: bool(row[name]) for name in _FLAGS}


def _labels(row: sqlite3.Row) -> tuple[str, ...]:
    if not row["fixed_act"] or row["act"] is None:
        return ()
    found = _acts(Post("", ""), row)
    feedback = f"feedback:{found.outcome}" if found.outcome else "feedback"
    return tuple(feedback if act == "feedback" else act for act in found.acts)


def _body(passages: list[sqlite3.Row]) -> str:
    """A post's text without its title, unless that is all it has."""
    body = [passage["text"] for passage in passages if passage["field"] != "title"]
    return "\n".join(body) or passages[0]["text"]


def _acts(post: Post, row: sqlite3.Row) -> PostActs:
    spans = {act: (start, end) for act, (start, end) in json.loads(row["spans"]).items()}
    acts = PostActs(
        post_id=post.post_id,
        act=row["act"],
        acts=tuple(json.loads(row["acts"])),
        confidence=row["confidence"],
        spans=spans,
        outcome=row["outcome"],
        move=row["move"] and Move(row["move"]),
        merit=row["merit"],
    )
    if not row["fixed_act"]:
        return acts
    return corrected(acts, row["fixed_act"], row["fixed_outcome"] or None, len(post.text))
