"""The user's changes in words, with the titles that their groups and themes have today."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

from suggestmine.text.normalise import clipped
from suggestmine.workspace.descriptions import theme_titles
from suggestmine.workspace.groups import load_some_groups
from suggestmine.workspace.mentions import in_groups
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.tracked_needs import tracked_needs

_GROUP_ROLES = ("group", "source")


@dataclass(frozen=True)
class Change:
    change: int
    time: str
    description: str
    group_id: str | None = None  # where to see its result, if that group is still there


@dataclass(frozen=True)
class Rejected:
    suggestion_id: str
    text: str
    kind: str  # that it had
    time: str


@dataclass(frozen=True)
class Tracked:
    change: int  # undo this to stop
    group_id: str
    title: str
    people: int


def describe_changes(
    db: sqlite3.Connection, privacy: Privacy, limit: int, before: int | None = None
) -> list[Change]:
    """Latest first. In a template, {group} and {source} stand for groups, {theme} and {merged}
    for themes, {thread} for a thread, and {value} for the first row's value."""
    rows = db.execute(
        "SELECT change, time, value, detail, min(correction) FROM corrections"
        " WHERE change < ? GROUP BY change ORDER BY change DESC LIMIT ?",
        (before or 2**62, limit),
    ).fetchall()
    details = [json.loads(row["detail"]) for row in rows]
    roles = [pair for detail in details for pair in (detail.get("names") or {}).items()]
    named = {key for role, key in roles if role in _GROUP_ROLES}
    titles = _titles(db, named, privacy)
    themes = theme_titles(db)

    def name(role: str, key: Any) -> Any:
        if role in _GROUP_ROLES:
            return titles.get(key) or _last_title(db, key, privacy)
        if role == "thread":
            return _thread_title(db, key)
        return themes.get(key, key) if role in ("theme", "merged") else key

    changes = []
    for row, detail in zip(rows, details, strict=True):
        text, names = detail.get("description", ""), detail.get("names") or {}
        if names:
            text = text.format(value=row["value"], **{r: name(r, key) for r, key in names.items()})
        group_id = names.get("group") if names.get("group") in titles else None
        changes.append(Change(row["change"], row["time"], privacy.text(text), group_id))
    return changes


def describe_change(db: sqlite3.Connection, privacy: Privacy, change: int) -> Change:
    return describe_changes(db, privacy, 1, change + 1)[0]


def describe_needs(db: sqlite3.Connection, privacy: Privacy) -> list[Tracked]:
    needs = tracked_needs(db)
    groups = {g.group_id: g for g in load_some_groups(db, [n.group_id for n in needs], privacy)}
    return [
        Tracked(change, key, groups[key].title, groups[key].people)
        if key in groups
        else Tracked(change, key, privacy.text(_last_title(db, key, privacy)), 0)
        for change, key, *_ in needs
    ]


def rejected_findings(
    db: sqlite3.Connection, privacy: Privacy, limit: int, offset: int
) -> list[Rejected]:
    """Latest first. A sentence that the user only agreed was no finding is not among them."""
    rows = db.execute(
        """SELECT target, p.text, start, end,
            coalesce(json_extract(detail, '$.was'), iif(found, coalesce(kind, 'suggestion'), NULL))
                AS was, time, max(correction)
        FROM corrections JOIN sentences ON suggestion_id = target JOIN passages AS p USING (passage)
        WHERE subject = 'kind' GROUP BY target HAVING value = 'none' AND was NOTNULL
        ORDER BY correction DESC LIMIT ? OFFSET ?""",
        (limit, offset),
    )
    return [
        Rejected(suggestion_id, privacy.text(passage)[start:end], kind, time)
        for suggestion_id, passage, start, end, kind, time, _ in rows
    ]


def _titles(db: sqlite3.Connection, ids: set[str], privacy: Privacy) -> dict[str, str]:
    """Of those that have members. A title that follows them needs no check against their texts."""
    titles: dict[str, str] = {}
    for group_id in () if privacy.is_on else ids:
        among, values = in_groups([group_id])
        titles.update(
            db.execute(
                "SELECT :id, coalesce((SELECT nullif(value, '') FROM corrected WHERE subject ="
                " 'title' AND target = :id), title) FROM group_titles WHERE group_id = :id"
                f" AND members NOTNULL AND EXISTS (SELECT 1 FROM found_mentions WHERE {among})",
                values | {"id": group_id},
            )
        )
    checked = load_some_groups(db, ids - titles.keys(), privacy)
    return titles | {group.group_id: group.title for group in checked}


def _thread_title(db: sqlite3.Connection, thread_id: str) -> str:
    query = "SELECT max(title) FROM records WHERE thread_id = ?"
    return db.execute(query, (thread_id,)).fetchone()[0] or "(no title)"


def _last_title(db: sqlite3.Connection, group_id: str, privacy: Privacy) -> str:
    """Of a group that is empty now. A quoted title may cut an address too short to be masked, so
    an anonymised workspace gives the start of a whole sentence instead."""
    title = db.execute(
        "SELECT value, correction FROM corrections"
        " WHERE subject = 'title' AND target = ?1 AND value != '' UNION ALL"
        " SELECT title, 0 FROM group_titles WHERE group_id = ?1 AND NOT (is_quote AND ?2)"
        " ORDER BY 2 DESC",
        (group_id, privacy.is_on),
    ).fetchone()
    if title:
        return title[0]
    quote = db.execute(
        "SELECT p.text, start, end FROM sentences JOIN passages AS p USING (passage)"
        " WHERE wording IN (SELECT wording FROM mentions WHERE group_id = ?1 UNION SELECT target"
        " FROM corrections WHERE subject = 'group' AND json_extract(detail, '$.from') = ?1)",
        (group_id,),
    ).fetchone()
    return clipped(privacy.text(quote[0])[quote[1] : quote[2]]) if quote else "a former group"
