"""Each group's title and theme, as the model gave them and as the user has arranged the themes.

A theme's key is the name that it was formed under. It stays through a rename, and so does its id.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from suggestmine.text.normalise import short_hash
from suggestmine.workspace.privacy import Privacy


def corrected_values(db: sqlite3.Connection, subject: str) -> dict[str, str]:
    query = "SELECT target, value FROM corrected WHERE subject = ?"
    return dict(db.execute(query, (subject,)).fetchall())


def titled_members(db: sqlite3.Connection) -> dict[str, str | None]:
    """By group, the checksum that its title was chosen for. None: it stands, whatever they are."""
    return dict(db.execute("SELECT group_id, members FROM group_titles").fetchall())


def store_titles(db: sqlite3.Connection, rows: Iterable[tuple[str, str, bool, str]]) -> None:
    """Each row is a group, its title, whether that quotes a member, and the members' checksum."""
    db.executemany("INSERT OR REPLACE INTO group_titles VALUES (?, ?, ?, ?)", rows)


def stored_titles(db: sqlite3.Connection, groups: Iterable[str]) -> dict[str, tuple[str, bool]]:
    rows = db.execute(
        "SELECT group_id, title, is_quote FROM json_each(?) CROSS JOIN group_titles"
        " ON group_id = value",
        (json.dumps(list(groups)),),
    )
    return {group_id: (title, bool(is_quote)) for group_id, title, is_quote in rows}


def theme_id_of(key: str) -> str:
    return f"t{short_hash(key)}"


def stored_themes(db: sqlite3.Connection) -> dict[str, str]:
    """The model's choice for each group."""
    return dict(db.execute("SELECT group_id, theme FROM group_themes").fetchall())


def current_themes(db: sqlite3.Connection, groups: Collection[str] | None = None) -> dict[str, str]:
    """The key of each group's theme, after the user's moves and merges."""
    query = "SELECT group_id, theme FROM json_each(?) CROSS JOIN group_themes ON group_id = value"
    themes = (
        stored_themes(db)
        if groups is None
        else dict(db.execute(query, (json.dumps(list(groups)),)).fetchall())
    )
    merges = corrected_values(db, "theme_merge")

    def final(key: str) -> str:
        return final(merges[key]) if key in merges else key

    return {group: final(key) for group, key in (themes | corrected_values(db, "theme")).items()}


def theme_titles(db: sqlite3.Connection) -> dict[str, str]:
    """The user's, by key."""
    return {key: title for key, title in corrected_values(db, "theme_title").items() if title}


def shown_themes(
    db: sqlite3.Connection, themes: Mapping[str, str], privacy: Privacy
) -> dict[str, tuple[str, str]]:
    """From each group's key, its theme's title and id."""
    titles = theme_titles(db)
    shown = {k: (privacy.text(titles.get(k, k)), theme_id_of(k)) for k in set(themes.values())}
    return {group_id: shown[key] for group_id, key in themes.items()}


def corrected_themes(db: sqlite3.Connection) -> set[str]:
    """The keys of those that the user named, merged, or moved something into."""
    merges = corrected_values(db, "theme_merge")
    return {*theme_titles(db), *merges, *merges.values(), *corrected_values(db, "theme").values()}


def store_themes(db: sqlite3.Connection, themes: Mapping[str, str]) -> None:
    db.executemany("INSERT OR REPLACE INTO group_themes VALUES (?, ?)", themes.items())


def inherit_theme(db: sqlite3.Connection, group_id: str, sources: Collection[str]) -> None:
    """A new group takes the commonest theme of the groups that its mentions came from."""
    themes = current_themes(db, sources)
    for key, _ in Counter(themes[source] for source in sources if source in themes).most_common(1):
        db.execute("INSERT OR IGNORE INTO group_themes VALUES (?, ?)", (group_id, key))


def forget_themes(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM group_themes")
