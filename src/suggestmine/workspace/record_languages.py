"""The language of each of a workspace's records."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from suggestmine.text.language import ENGLISH, UNDETERMINED, Language
from suggestmine.workspace.store import get_setting, put_settings

_PAGE = 5000


def without_language(db: sqlite3.Connection) -> Iterator[dict[int, str]]:
    """Pages of the new and changed records' texts."""
    page = f"SELECT record FROM records WHERE language IS NULL AND record > ? LIMIT {_PAGE}"
    last = 0
    while texts := {record: "" for (record,) in db.execute(page, (last,))}:
        for record, text in db.execute(
            "SELECT record, text FROM passages WHERE record IN (SELECT value FROM json_each(?))"
            " ORDER BY passage",
            (json.dumps(list(texts)),),
        ):
            texts[record] += f"{text}\n"
        yield texts
        last = max(texts)


def store_languages(db: sqlite3.Connection, languages: Mapping[int, Language]) -> None:
    db.executemany(
        "UPDATE records SET language = ?, is_language_sure = ? WHERE record = ?",
        ((*language, record) for record, language in languages.items()),
    )


def count_languages(db: sqlite3.Connection) -> Counter[Language]:
    rows = db.execute(
        "SELECT language, is_language_sure, count(*) FROM records WHERE language NOTNULL"
        " GROUP BY 1, 2"
    )
    return Counter({Language(code, bool(is_sure)): count for code, is_sure, count in rows})


def main_language(db: sqlite3.Connection) -> str:
    return get_setting(db, "main_language") or ENGLISH


def settle_main_language(db: sqlite3.Connection) -> None:
    """It is the commonest among the records mined. When it changes, so may the titles."""
    commonest = db.execute(
        "SELECT language FROM records WHERE NOT is_foreign AND language != ?"
        " GROUP BY 1 ORDER BY count(*) DESC, language != ?, language",
        (UNDETERMINED, ENGLISH),
    ).fetchone()
    if commonest and commonest[0] != main_language(db):
        put_settings(db, main_language=commonest[0])
        db.execute("UPDATE group_titles SET members = '' WHERE members NOTNULL")


def never_said_in(db: sqlite3.Connection, language: str, mentions: Sequence[str]) -> set[str]:
    """Those of the mentions that no record in this language holds, and perhaps some others."""
    values = {"language": language, "english": ENGLISH, "mentions": json.dumps(mentions)}
    in_others = "coalesce(language, :english) != :language"
    (others,) = db.execute(f"SELECT count(*) FROM records WHERE {in_others}", values).fetchone()
    suspects = (
        "records CROSS JOIN passages USING (record) CROSS JOIN sentences USING (passage)"
        f" CROSS JOIN mentions AS m USING (wording) WHERE {in_others}"
        if others < len(mentions)
        else "json_each(:mentions) CROSS JOIN mentions AS m WHERE mention = value"
    )
    rows = db.execute(
        f"SELECT mention FROM {suspects} AND NOT EXISTS (SELECT 1 FROM sentences"
        " JOIN passages USING (passage) JOIN records USING (record)"
        " WHERE wording = m.wording AND coalesce(language, :english) = :language)",
        values,
    )
    return {mention for (mention,) in rows}
