"""What the model says about each group: its title and its theme."""

import sqlite3
from collections.abc import Iterable, Mapping


def stale_titles(db: sqlite3.Connection) -> dict[str, str]:
    """The groups with no title for today's members, each with the checksum of those."""
    rows = db.execute(
        "SELECT group_id, now FROM (SELECT group_id, count(*) || ':' || sum(sentence) || ':' ||"
        " total(length(phrase)) AS now FROM found_mentions GROUP BY group_id)"
        " LEFT JOIN group_titles USING (group_id) WHERE title IS NULL OR members != now"
    )
    return dict(rows.fetchall())


def store_titles(db: sqlite3.Connection, rows: Iterable[tuple[str, str, bool, str]]) -> None:
    """Each row is a group, its title, whether that quotes a member, and the members' checksum."""
    db.executemany("INSERT OR REPLACE INTO group_titles VALUES (?, ?, ?, ?)", rows)


def stored_titles(db: sqlite3.Connection) -> dict[str, tuple[str, bool]]:
    rows = db.execute("SELECT group_id, title, is_quote FROM group_titles")
    return {group_id: (title, bool(is_quote)) for group_id, title, is_quote in rows}


def stored_themes(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT group_id, theme FROM group_themes").fetchall())


def store_themes(db: sqlite3.Connection, themes: Mapping[str, str]) -> None:
    db.executemany("INSERT OR REPLACE INTO group_themes VALUES (?, ?)", themes.items())


def without_theme(db: sqlite3.Connection) -> set[str]:
    rows = db.execute(
        "SELECT group_id FROM found_mentions WHERE kind IS NOT 'tip' AND phrase IS NOT NULL"
        " EXCEPT SELECT group_id FROM group_themes"
    )
    return {group_id for (group_id,) in rows}


def forget_themes(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM group_themes")
