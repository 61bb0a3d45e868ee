"""Rename, merge and add themes, and move groups between them. Each gives its change's number."""

import sqlite3
from collections.abc import Sequence

from suggestmine.errors import InputError
from suggestmine.workspace.corrections import require_group
from suggestmine.workspace.descriptions import current_themes, theme_id_of, theme_titles
from suggestmine.workspace.history import (
    Row,
    UnknownTargetError,
    added_theme,
    changing,
    next_change,
    record,
)


def rename_theme(db: sqlite3.Connection, theme_id: str, title: str) -> int:
    """An empty title brings back the automatic one."""
    with changing(db):
        key, title = _key_of(db, theme_id), " ".join(title.split())
        if _titled(db, title or key) not in (None, key):
            raise InputError(f"another theme is called “{title or key}”. Merge the two instead.")
        said = "Renamed the theme “{old}” to “{value}”" if title else "Reset the theme “{old}”"
        return record(db, [Row("theme_title", key, title, {})], said, old=key)


def merge_themes(db: sqlite3.Connection, theme_id: str, into: str) -> int:
    with changing(db):
        if theme_id == into:
            raise InputError("a theme can't be merged into itself. Choose another.")
        key, target = _key_of(db, theme_id), _key_of(db, into)
        said = "Merged the theme “{merged}” into “{theme}”"
        return record(db, [Row("theme_merge", key, target, {})], said, merged=key, theme=target)


def move_groups(db: sqlite3.Connection, group_ids: Sequence[str], into: str) -> int:
    with changing(db):
        return _move(db, group_ids, _key_of(db, into), [])


def add_theme(db: sqlite3.Connection, group_ids: Sequence[str], title: str) -> int:
    """With its first groups. They go to the theme of that title if there is one."""
    with changing(db):
        if not (title := " ".join(title.split())):
            raise InputError("the theme has no title. Give it one.")
        if key := _titled(db, title):
            return _move(db, group_ids, key, [])
        key = added_theme(next_change(db))
        return _move(db, group_ids, key, [Row("theme_title", key, title, {})])


def _move(db: sqlite3.Connection, group_ids: Sequence[str], key: str, more: list[Row]) -> int:
    rows = [Row("theme", group_id, key, {}) for group_id in dict.fromkeys(group_ids)]
    for row in rows:
        require_group(db, row.target)
    what = "“{group}”" if len(rows) == 1 else f"{len(rows)} groups"
    said = f"Moved {what} to the {'new ' * bool(more)}theme “{{theme}}”"
    return record(db, rows + more, said, group=rows[0].target, theme=key)


def _key_of(db: sqlite3.Connection, theme_id: str) -> str:
    for key in set(current_themes(db).values()):
        if theme_id_of(key) == theme_id:
            return key
    raise UnknownTargetError("theme", theme_id)


def _titled(db: sqlite3.Connection, title: str) -> str | None:
    titles, keys = theme_titles(db), sorted(set(current_themes(db).values()))
    return next((key for key in keys if titles.get(key, key).casefold() == title.casefold()), None)
