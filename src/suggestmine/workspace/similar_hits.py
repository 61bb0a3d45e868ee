"""The hits of `search --similar`: a thread with its status and best solution, or a review."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace

from suggestmine.acts import triage
from suggestmine.workspace.search import Hit, checked_filters, hit_of, post_text
from suggestmine.workspace.search_entries import Subject, text_of_record
from suggestmine.workspace.threads import load_thread

Ranked = Iterable[tuple[Subject, float]]


def similar_hits(
    db: sqlite3.Connection, ranked: Ranked, kind: str | None, act: str | None, limit: int
) -> list[Hit]:
    """With `kind` or `act`, only those that hold such a finding or such a post."""
    kind, act = checked_filters(db, kind, act)
    hits: list[Hit] = []
    for subject, score in ranked:
        if len(hits) >= limit:
            break
        if (kind and not _has_finding(db, subject, kind)) or (act and not subject.thread_id):
            continue
        hit = (
            _thread(db, subject.thread_id, act)
            if subject.thread_id
            else _review(db, subject.record)
        )
        if hit:
            hits.append(replace(hit, score=score, kind=kind))
    return hits


def _has_finding(db: sqlite3.Connection, subject: Subject, kind: str) -> bool:
    records = "SELECT ?2 UNION SELECT record FROM records WHERE thread_id = ?3"
    query = f"SELECT 1 FROM findings WHERE kind = ?1 AND record IN ({records})"
    return bool(db.execute(query, (kind, *subject)).fetchone())


def _review(db: sqlite3.Connection, record: int) -> Hit:
    row = db.execute("SELECT * FROM records WHERE record = ?", (record,)).fetchone()
    return hit_of(row, text_of_record(db, record), None)


def _thread(db: sqlite3.Connection, thread_id: str, act: str | None) -> Hit | None:
    stored = load_thread(db, thread_id)
    acts, posts = stored.acts, stored.thread.posts
    state = triage(stored.thread, acts)
    best = next((n for n, post in enumerate(posts) if post.post_id == state.solution_post_id), None)
    held = {name for own in acts for name in own.acts} | ({"solution"} if best else set())
    if act and act not in held:
        return None
    hit = hit_of(stored.rows[0], post_text(stored.rows[0], posts[0].text), acts[0].act)
    hit = replace(hit, title=stored.thread.title, status=state.status)
    if best is None:
        return hit
    row = stored.rows[best]
    return replace(
        hit, solution=post_text(row, posts[best].text), solution_post_id=row["record_id"]
    )
