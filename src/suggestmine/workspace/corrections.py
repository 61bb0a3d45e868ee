"""Correct findings, groups and threads. Each function makes one change, and gives its number."""

import json
import sqlite3
from collections.abc import Mapping, Sequence

from suggestmine.acts.labels import FEEDBACK, SOLUTION, WORKED
from suggestmine.errors import InputError
from suggestmine.text.normalise import short_hash
from suggestmine.workspace.descriptions import corrected_values, inherit_theme
from suggestmine.workspace.findings import NO_KIND
from suggestmine.workspace.history import (
    Row,
    UnknownTargetError,
    changing,
    next_change,
    record,
    users_own,
)
from suggestmine.workspace.mentions import in_groups
from suggestmine.workspace.privacy import STAND_IN_PREFIX
from suggestmine.workspace.store import get_setting


def set_kind(
    db: sqlite3.Connection, suggestion_ids: Sequence[str], kind: str, *, sample: bool = False
) -> int:
    """`sample` says that the sentences were drawn at random, so that they may measure the pack."""
    with changing(db):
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
                raise UnknownTargetError("sentence", suggestion_id)
            detail = {"sample": sample, "threshold": get_setting(db, "threshold_in_use")}
            if kind == "none":  # what restoring it would make it
                was = "SELECT coalesce(kind, ?) AS was FROM findings WHERE suggestion_id = ?"
                detail |= dict(db.execute(was, (NO_KIND, suggestion_id)).fetchone() or {})
            rows.append(Row("kind", suggestion_id, kind, dict(sentence) | detail))
        if len(rows) == 1:
            what, names = f"“{rows[0].detail['text']}”", {}
        else:
            what, names = f"{len(rows)} sentences", _shared_group(db, suggestion_ids)
            what += " of “{group}”" * bool(names)
        said = f"Rejected {what}" if kind == "none" else f"Labelled as a {kind}: {what}"
        return record(db, rows, said, **names)


def rename_group(db: sqlite3.Connection, group_id: str, title: str) -> int:
    """An empty title brings back the automatic one."""
    with changing(db):
        require_group(db, group_id)
        title = " ".join(title.split())
        said = "Renamed a group to “{value}”" if title else "Reset the title of “{group}”"
        return record(db, [Row("title", group_id, title, {})], said, group=group_id)


def set_status(db: sqlite3.Connection, group_id: str, status: str) -> int:
    with changing(db):
        require_group(db, group_id)
        said = "Marked “{group}” " + (status or "open")
        return record(db, [Row("status", group_id, status, {})], said, group=group_id)


def merge_groups(db: sqlite3.Connection, group_id: str, into: str, *, prevail: bool = False) -> int:
    """`into` keeps its id. The user's title and status go along where it has none of hers, or if
    they are to `prevail`."""
    with changing(db):
        if group_id == into:
            raise InputError("a group can't be merged into itself. Choose another.")
        found = require_group(db, group_id)
        require_group(db, into)
        # Also those below today's threshold, which would bring the group back at a lower one.
        hidden = db.execute(
            "SELECT mention FROM mentions WHERE group_id = ?1"
            " AND mention NOT IN (SELECT target FROM corrections WHERE subject = 'group')"
            " UNION SELECT target FROM corrected WHERE subject = 'group' AND value = ?1",
            (group_id,),
        )
        rows = moves(dict.fromkeys(found | {key for (key,) in hidden}, group_id), into)
        for subject in ("title", "status"):
            own, theirs = users_own(db, subject, group_id), users_own(db, subject, into)
            if own and own["value"]:
                rows.append(Row(subject, group_id, "", {}))
                if prevail or not (theirs and theirs["value"]):
                    rows.append(Row(subject, into, own["value"], {}, own["time"]))
        tracks = corrected_values(db, "track").items()
        rows += [Row("track", need, into, {}) for need, group in tracks if group == group_id]
        return record(db, rows, "Merged “{source}” into “{group}”", source=group_id, group=into)


def split_group(
    db: sqlite3.Connection, suggestion_ids: Sequence[str], group_id: str | None = None
) -> int:
    """Move these findings out of `group_id`, or their main group, to a new one. Equal texts always
    share their groups, so they go along."""
    with changing(db):
        chosen = mentions_of(db, suggestion_ids, group_id)
        source = next(iter(chosen.values()))
        if chosen.keys() == require_group(db, source):
            raise InputError("that would move the whole group. Leave some quote with other words.")
        new = f"g{short_hash('split', next_change(db), *sorted(chosen))}"
        inherit_theme(db, new, chosen.values())
        said = "Split “{group}” off “{source}”"
        return record(db, moves(chosen, new), said, source=source, group=new)


def move_findings(
    db: sqlite3.Connection, suggestion_ids: Sequence[str], into: str, group_id: str | None = None
) -> int:
    """As `split_group`, to a group that exists."""
    with changing(db):
        if into not in corrected_values(db, "track").values():  # that one may still be empty
            require_group(db, into)
        chosen, count = mentions_of(db, suggestion_ids, group_id), len(set(suggestion_ids))
        what = "a quote" if count == 1 else f"{count} quotes"
        said = f"Moved {what} from “{{source}}” to “{{group}}”"
        return record(db, moves(chosen, into), said, source=next(iter(chosen.values())), group=into)


def set_act(db: sqlite3.Connection, thread_id: str, post_id: str, act: str, outcome: str) -> int:
    with changing(db):
        post = db.execute(
            "SELECT uid FROM records WHERE thread_id = :thread"
            " AND :post IN (record_id, uid, :prefix || uid) ORDER BY opens DESC, position, time",
            {"thread": _stored_thread(db, thread_id), "post": post_id, "prefix": STAND_IN_PREFIX},
        ).fetchone()
        if post is None:
            raise UnknownTargetError("post", post_id)
        if act not in (acts := get_setting(db, "acts")):
            raise InputError(f"unknown act {act!r}. Use one of: {', '.join(acts)}.")
        if outcome and act != FEEDBACK and (act, outcome) != (SOLUTION, WORKED):
            raise InputError(
                f"only {FEEDBACK} has an outcome, or a solution that worked. Leave it out."
            )
        rows = [Row("act", post["uid"], act, {}), Row("outcome", post["uid"], outcome, {})]
        said = f"Labelled a post of “{{thread}}” as {act.replace('_', ' ')}"
        return record(db, rows, said, thread=_stored_thread(db, thread_id))


def set_handled(db: sqlite3.Connection, thread_id: str, handled: bool) -> int:
    """The number of posts is kept, so that a later one can call for attention again."""
    with changing(db):
        stored = _stored_thread(db, thread_id)
        query = (
            "SELECT count(*) AS posts, (SELECT max(record) FROM records) AS last_record"
            " FROM records WHERE thread_id = ?"
        )
        detail = dict(db.execute(query, (stored,)).fetchone())
        row = Row("handled", stored, "1" if handled else "", detail)
        said = "Marked “{thread}” handled" if handled else "Reopened “{thread}”"
        return record(db, [row], said, thread=stored)


def moves(mentions: Mapping[str, str], into: str, **detail: bool) -> list[Row]:
    """The rows that move mentions, each given with the group that it leaves."""
    return [Row("group", key, into, {"from": mentions[key], **detail}) for key in sorted(mentions)]


def mentions_of(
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
            raise UnknownTargetError("finding", suggestion_id)
        chosen.update(rows)
    return chosen


def require_group(db: sqlite3.Connection, group_id: str) -> set[str]:
    """The keys of its mentions."""
    among, values = in_groups([group_id])
    rows = db.execute(f"SELECT mention FROM found_mentions WHERE {among}", values).fetchall()
    if not rows:
        raise UnknownTargetError("group", group_id)
    return {mention for (mention,) in rows}


def _shared_group(db: sqlite3.Connection, suggestion_ids: Sequence[str]) -> dict[str, str]:
    """As a description's names: a group that all these findings are in, if there is one."""
    row = db.execute(
        "SELECT group_id FROM found_mentions WHERE suggestion_id IN (SELECT value FROM"
        " json_each(?)) GROUP BY group_id HAVING count(DISTINCT suggestion_id) = ? LIMIT 1",
        (json.dumps(list(suggestion_ids)), len(set(suggestion_ids))),
    ).fetchone()
    return {"group": row[0]} if row else {}


def _stored_thread(db: sqlite3.Connection, thread_id: str) -> str:
    """An anonymised export may know a thread by its first post instead."""
    row = db.execute(
        "SELECT thread_id FROM records WHERE thread_id = ? OR (uid = ? AND thread_id IS NOT NULL)",
        (thread_id, thread_id.removeprefix(STAND_IN_PREFIX)),
    ).fetchone()
    if row is None:
        raise UnknownTargetError("thread", thread_id)
    return row[0]
