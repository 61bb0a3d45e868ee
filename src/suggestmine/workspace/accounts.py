"""Keep an account's name the same from one run to the next, and apart from other accounts'."""

import sqlite3

from suggestmine.readers.core.people import distinct_names

ACCOUNT = "json_extract(details, '$.account')"


def name_accounts(db: sqlite3.Connection) -> None:
    """Give the staged records the names that their accounts have in the workspace."""
    pairs = f"SELECT {ACCOUNT}, author FROM {{}} WHERE {ACCOUNT} NOT NULL AND author NOT NULL"
    if wanted := dict(db.execute(pairs.format("staged")).fetchall()):
        names = distinct_names(
            wanted.items(), dict(db.execute(pairs.format("sightings")).fetchall())
        )
        db.create_function("name_of", 1, names.get)
        db.execute(f"UPDATE staged SET author = name_of({ACCOUNT}) WHERE {ACCOUNT} NOT NULL")
