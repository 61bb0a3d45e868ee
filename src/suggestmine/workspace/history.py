"""The log of the user's changes. A change is a few rows of `corrections`, and the latest row about
a thing is in force, so deleting a change's rows takes it back.

A description names groups and themes by id, and gets their titles when it is read: the log then
holds no copy of a title, which may quote a text that is removed later.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from suggestmine.errors import InputError
from suggestmine.workspace.store import get_setting, put_settings, timestamp, transaction

BY_MODEL = {"by_model": True}  # in the detail of each row of a language model's change
_IS_ADDED = "(theme = :added OR theme GLOB :added || '.*')"
_SAME_THING = "other.subject = own.subject AND other.target = own.target"


class UnknownTargetError(InputError):
    """The workspace holds nothing of that id."""

    def __init__(self, what: str, name: object) -> None:
        super().__init__(f"no {what} {name!r} in this workspace. It may have just changed.")


class ClashError(InputError):
    """Another change is in the way. The message has a {} for its description."""

    def __init__(self, message: str, change: int) -> None:
        super().__init__(message)
        self.change = change


class Row(NamedTuple):
    subject: str
    target: str
    value: str
    detail: dict[str, Any]
    time: str | None = None  # the change's, unless it repeats an earlier row


@dataclass(frozen=True)
class Touched:
    """What looks different with a change than without it."""

    groups: set[str]
    threads: set[str]
    has_themes: bool


@contextmanager
def changing(db: sqlite3.Connection) -> Iterator[None]:
    """A transaction, unless the caller has one."""
    with nullcontext() if db.in_transaction else transaction(db):
        yield


def record(db: sqlite3.Connection, rows: Sequence[Row], description: str, **names: Any) -> int:
    """The change's number: an earlier one's, if that said all this already. With `names`, the
    description is a template; see `naming.describe_changes`."""
    if earlier := _repeated(db, rows):
        return earlier
    change = next_change(db)
    rows[0].detail.update({"description": description} | ({"names": names} if names else {}))
    add_rows(db, change, rows)
    put_settings(db, last_change=change)
    advance_revision(db)
    return change


def add_rows(db: sqlite3.Connection, change: int, rows: Sequence[Row]) -> None:
    now = timestamp(datetime.now(UTC))
    db.executemany(
        "INSERT INTO corrections (change, time, subject, target, value, detail)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        [(change, row.time or now, *row[:3], json.dumps(row.detail)) for row in rows],
    )


def in_force(db: sqlite3.Connection, subject: str, target: str) -> sqlite3.Row | None:
    query = "SELECT * FROM corrections WHERE subject = ? AND target = ? ORDER BY correction DESC"
    return db.execute(query, (subject, target)).fetchone()


def users_own(db: sqlite3.Connection, subject: str, target: str) -> sqlite3.Row | None:
    """What is in force, unless a language model said it."""
    row = in_force(db, subject, target)
    return None if row and BY_MODEL.items() <= json.loads(row["detail"]).items() else row


def next_change(db: sqlite3.Connection) -> int:
    """Never a number used before: undoing twice must not take back someone else's change."""
    (highest,) = db.execute("SELECT coalesce(max(change), 0) FROM corrections").fetchone()
    return max(highest, get_setting(db, "last_change") or 0) + 1


def revision(db: sqlite3.Connection) -> int:
    """Goes up by one with each change, undo and run."""
    return get_setting(db, "revision") or 0


def advance_revision(db: sqlite3.Connection, *, is_run: bool = False) -> None:
    put_settings(db, revision=revision(db) + 1)
    if is_run:
        put_settings(db, revision_of_run=revision(db))


def refuse_to_replace_unseen(db: sqlite3.Connection, change: int, seen: int) -> None:
    """`seen` is the last change that the author of `change` knew of."""
    unseen = db.execute(
        "SELECT other.change FROM corrections AS own JOIN corrections AS other ON other.correction"
        f" = (SELECT max(correction) FROM corrections AS other WHERE {_SAME_THING}"
        " AND other.correction < own.correction)"
        " WHERE own.change = ? AND other.change > ? AND other.value != own.value",
        (change, seen),
    ).fetchone()
    if unseen:
        raise ClashError("this was changed elsewhere: {}. Do it again to replace that.", unseen[0])


def undo(db: sqlite3.Connection, change: int) -> None:
    """Refused where later changes have replaced its point, so that it would seem to do nothing."""
    with changing(db):
        rows = db.execute(
            f"SELECT subject, (SELECT max(change) FROM corrections AS other WHERE {_SAME_THING}"
            " AND other.correction > own.correction) FROM corrections AS own"
            " WHERE change = ? ORDER BY correction",
            (change,),
        ).fetchall()
        if not rows:
            raise UnknownTargetError("change", change)
        later = [replacer for subject, replacer in rows if subject == rows[0][0]]
        if all(later):
            raise ClashError("a later change builds on this one: {}. Undo that first.", max(later))
        # A run may since have adopted a move as the model's own view, or filled a new theme.
        db.execute(
            "UPDATE mentions SET group_id = json_extract(detail, '$.from') FROM corrections"
            " WHERE change = ? AND subject = 'group' AND mention = target AND group_id = value"
            " AND json_type(detail, '$.from') IS NOT NULL",  # null, if it was no finding
            (change,),
        )
        db.execute(f"DELETE FROM group_themes WHERE {_IS_ADDED}", {"added": added_theme(change)})
        db.execute("DELETE FROM corrections WHERE change = ?", (change,))
        advance_revision(db)


def added_theme(change: int) -> str:
    """The key of the theme that this change adds. Several are numbered after a dot."""
    return f"Added theme {change}"


def touched_by(db: sqlite3.Connection, change: int) -> Touched:
    """While it is stored. It may name more groups than changed, and never fewer."""
    own = "SELECT target FROM corrections WHERE change = :change AND subject"
    groups = db.execute(
        f"""WITH said AS (SELECT wording FROM sentences WHERE suggestion_id IN ({own} = 'kind')
            UNION {own} = 'admitted'),
        keys AS ({own} = 'group' UNION SELECT wording FROM said
            UNION SELECT mention FROM mentions WHERE wording IN said)
        SELECT coalesce(group_id, 'g' || target) FROM keys LEFT JOIN mentions ON mention = target
        UNION SELECT value FROM corrections WHERE subject = 'group' AND target IN keys
        UNION SELECT json_extract(detail, '$.from') FROM corrections WHERE change = :change
        UNION SELECT group_id FROM group_themes WHERE {_IS_ADDED}
        UNION {own} IN ('title', 'status', 'theme')""",
        {"change": change, "added": added_theme(change)},
    ).fetchall()
    threads = db.execute(
        f"{own} = 'handled' UNION SELECT thread_id FROM records WHERE uid IN ({own} = 'act')",
        {"change": change},
    ).fetchall()
    themes = db.execute(f"{own} IN ('theme_title', 'theme_merge')", {"change": change}).fetchall()
    return Touched({g for (g,) in groups if g}, {thread for (thread,) in threads}, bool(themes))


def _repeated(db: sqlite3.Connection, rows: Sequence[Row]) -> int | None:
    changes = []
    for row in rows:
        now = users_own(db, row.subject, row.target)
        if not now or now["value"] != row.value:
            return None
        # Handling a thread again after new posts, or judging under another pack, says more.
        if not row.detail.items() <= json.loads(now["detail"]).items() and row.subject != "group":
            return None
        changes.append(now["change"])
    return max(changes)
