"""Record what the user changes, and take it back. Each function is one change, all or nothing."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from suggestmine.acts.labels import FEEDBACK
from suggestmine.errors import InputError
from suggestmine.text.normalise import short_hash
from suggestmine.workspace.findings import NO_KIND
from suggestmine.workspace.mentions import current_groups
from suggestmine.workspace.privacy import STAND_IN_PREFIX
from suggestmine.workspace.store import (
    get_setting,
    put_settings,
    timestamp,
    transaction,
)


class UnknownTargetError(InputError):
    """The workspace holds nothing of that id."""


@dataclass(frozen=True)
class Change:
    change: int
    time: str
    description: str


class _Row(NamedTuple):
    subject: str
    target: str
    value: str
    detail: dict[str, Any]


def set_kind(
    db: sqlite3.Connection, suggestion_ids: Sequence[str], kind: str, *, sample: bool = False
) -> Change:
    """`sample` says that the sentences were drawn at random, so that they may measure the pack."""
    with transaction(db):
        # A pack with no kinds can be taught them; one that has them has no plain "suggestion".
        if kind == NO_KIND and get_setting(db, "rules")["kinds"]:
            raise InputError('this pack tells suggestions apart. Use "request" or "tip".')
        rows = []
        for suggestion_id in dict.fromkeys(suggestion_ids):
            sentence = db.execute(
                "SELECT s.text, p.context, s.found, s.kind AS predicted, r.scored_by"
                " FROM sentences AS s JOIN passages AS p USING (passage)"
                " JOIN records AS r USING (record) WHERE suggestion_id = ?",
                (suggestion_id,),
            ).fetchone()
            if sentence is None:
                raise _unknown("sentence", suggestion_id)
            detail = {"sample": sample, "threshold": get_setting(db, "threshold_in_use")}
            rows.append(_Row("kind", suggestion_id, kind, dict(sentence) | detail))
        what = f"“{rows[0].detail['text']}”" if len(rows) == 1 else f"{len(rows)} sentences"
        return _record(
            db, rows, f"Rejected {what}" if kind == "none" else f"Labelled as a {kind}: {what}"
        )


def rename_group(db: sqlite3.Connection, group_id: str, title: str) -> Change:
    """An empty title brings back the automatic one."""
    with transaction(db):
        _require_group(db, group_id)
        title = " ".join(title.split())
        description = f"Renamed a group to “{title}”" if title else "Reset a group's title"
        return _record(db, [_Row("title", group_id, title, {})], description)


def set_status(db: sqlite3.Connection, group_id: str, status: str) -> Change:
    with transaction(db):
        _require_group(db, group_id)
        description = f"Marked a group {status or 'open'}"
        return _record(db, [_Row("status", group_id, status, {})], description)


def merge_groups(db: sqlite3.Connection, group_id: str, into: str) -> Change:
    """`into` keeps its id, title and status."""
    with transaction(db):
        if group_id == into:
            raise InputError("a group can't be merged into itself. Choose another.")
        found = _require_group(db, group_id)
        _require_group(db, into)
        # Also those below today's threshold, which would bring the group back at a lower one.
        hidden = {key for key, group in current_groups(db).items() if group == group_id}
        return _move(db, found | hidden, into, "Merged two groups")


def split_group(
    db: sqlite3.Connection, suggestion_ids: Sequence[str], group_id: str | None = None
) -> Change:
    """Move these findings out of `group_id`, or their main group, to a new one. Equal texts always
    share their groups, so they go along."""
    with transaction(db):
        chosen = _mentions_of(db, suggestion_ids, group_id)
        if chosen.keys() == _require_group(db, next(iter(chosen.values()))):
            raise InputError("that would move the whole group. Leave some quote with other words.")
        new_group = f"g{short_hash('split', _next_change(db), *sorted(chosen))}"
        return _move(db, chosen, new_group, "Split off a new group")


def move_findings(
    db: sqlite3.Connection, suggestion_ids: Sequence[str], into: str, group_id: str | None = None
) -> Change:
    """As `split_group`, to a group that exists."""
    with transaction(db):
        _require_group(db, into)
        return _move(db, _mentions_of(db, suggestion_ids, group_id), into, "Moved to another group")


def set_act(db: sqlite3.Connection, thread_id: str, post_id: str, act: str, outcome: str) -> Change:
    with transaction(db):
        post = db.execute(
            "SELECT uid FROM records WHERE thread_id = :thread"
            " AND :post IN (record_id, uid, :prefix || uid) ORDER BY opens DESC, position, time",
            {"thread": _stored_thread(db, thread_id), "post": post_id, "prefix": STAND_IN_PREFIX},
        ).fetchone()
        if post is None:
            raise _unknown("post", post_id)
        if act not in (acts := get_setting(db, "acts")):
            raise InputError(f"unknown act {act!r}. Use one of: {', '.join(acts)}.")
        if outcome and act != FEEDBACK:
            raise InputError(f"only {FEEDBACK} has an outcome. Leave it out.")
        rows = [_Row("act", post["uid"], act, {}), _Row("outcome", post["uid"], outcome, {})]
        return _record(db, rows, f"Labelled a post as {act.replace('_', ' ')}")


def set_handled(db: sqlite3.Connection, thread_id: str, handled: bool) -> Change:
    """The number of posts is kept, so that a later one can call for attention again."""
    with transaction(db):
        stored = _stored_thread(db, thread_id)
        query = "SELECT count(*) FROM records WHERE thread_id = ?"
        detail = {"posts": db.execute(query, (stored,)).fetchone()[0]}
        row = _Row("handled", stored, "1" if handled else "", detail)
        return _record(db, [row], "Marked a thread handled" if handled else "Reopened a thread")


def undo(db: sqlite3.Connection, change: int) -> None:
    with transaction(db):
        if not db.execute("DELETE FROM corrections WHERE change = ?", (change,)).rowcount:
            raise _unknown("change", str(change))


def recent_changes(db: sqlite3.Connection, limit: int) -> list[Change]:
    """Latest first."""
    rows = db.execute(
        "SELECT change, time, detail, min(correction) FROM corrections"
        " GROUP BY change ORDER BY change DESC LIMIT ?",
        (limit,),
    )
    return [
        Change(change, time, json.loads(detail).get("description", ""))
        for change, time, detail, _ in rows
    ]


def _record(db: sqlite3.Connection, rows: Sequence[_Row], description: str) -> Change:
    change = Change(_next_change(db), str(timestamp(datetime.now(UTC))), description)
    rows[0].detail["description"] = description
    db.executemany(
        "INSERT INTO corrections (change, time, subject, target, value, detail)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        [(change.change, change.time, *row[:3], json.dumps(row.detail)) for row in rows],
    )
    put_settings(db, last_change=change.change)
    return change


def _next_change(db: sqlite3.Connection) -> int:
    """Never a number used before: undoing twice must not take back someone else's change."""
    (highest,) = db.execute("SELECT coalesce(max(change), 0) FROM corrections").fetchone()
    return max(highest, get_setting(db, "last_change") or 0) + 1


def _move(db: sqlite3.Connection, mentions: Iterable[str], group_id: str, why: str) -> Change:
    return _record(db, [_Row("group", mention, group_id, {}) for mention in sorted(mentions)], why)


def _mentions_of(
    db: sqlite3.Connection, suggestion_ids: Sequence[str], group_id: str | None
) -> dict[str, str]:
    """The findings' mentions in that group, or else in their main one, each with its group."""
    chosen: dict[str, str] = {}
    for suggestion_id in suggestion_ids:
        rows = db.execute(
            "SELECT mention, group_id FROM found_mentions WHERE suggestion_id = ?1 AND group_id ="
            " coalesce(?2, (SELECT group_id FROM findings WHERE suggestion_id = ?1))",
            (suggestion_id, group_id),
        ).fetchall()
        if not rows:
            raise _unknown("finding", suggestion_id)
        chosen.update(rows)
    return chosen


def _require_group(db: sqlite3.Connection, group_id: str) -> set[str]:
    """The keys of its mentions."""
    query = "SELECT mention FROM found_mentions WHERE group_id = ?"
    if not (rows := db.execute(query, (group_id,)).fetchall()):
        raise _unknown("group", group_id)
    return {mention for (mention,) in rows}


def _stored_thread(db: sqlite3.Connection, thread_id: str) -> str:
    """An anonymised export may know a thread by its first post instead."""
    row = db.execute(
        "SELECT thread_id FROM records WHERE thread_id = ? OR (uid = ? AND thread_id IS NOT NULL)",
        (thread_id, thread_id.removeprefix(STAND_IN_PREFIX)),
    ).fetchone()
    if row is None:
        raise _unknown("thread", thread_id)
    return row[0]


def _unknown(what: str, name: str) -> UnknownTargetError:
    return UnknownTargetError(
        f"no {what} {name!r} in this workspace. It may have just changed: reload and try again."
    )
