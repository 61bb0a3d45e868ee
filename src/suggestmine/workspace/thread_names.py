"""Which of a workspace's threads a staged thread is.

Every forum has a thread 1, and a reader puts the forum's name before the number only when one run
holds several. So threads are matched by their number and by what they say.
"""

import re
import sqlite3
from itertools import count

# The first post of a thread, usually its opening, decides for the rest.
_FIRST_POSTS = """
    SELECT thread_id AS given, record_id AS post, has_own_id, author, time, text_digest AS text,
        chars > 0 AS has_text, json_extract(details, '$.title') AS title,
        json_extract(details, '$.opens') AS opens,
        iif(json_extract(details, '$.account') IS NULL, NULL, json_extract(details, '$.reply_to'))
            AS parent_mail, min(position)
    FROM staged WHERE source = ? AND thread_id IS NOT NULL GROUP BY thread_id ORDER BY position"""
_EVIDENCE = """
    SELECT t.thread_id, t.given = :given AS has_same_name,
        max(r.title = :title) OR max(r.record_id = :post AND r.text_digest = :text AND :has_text)
            AS agrees,
        max(r.title != :title AND r.opens AND :opens AND r.author IS NOT coalesce(:author, ''))
            OR max(r.opens AND :opens AND r.text_digest != :text AND r.time != :time)
            OR max(r.record_id = :post AND :has_own_id AND r.author != :author
                AND r.text_digest != :text) AS contradicts
    FROM (
        SELECT * FROM threads WHERE number = :number AND given = :given
        -- Ids that are web addresses may all end alike.
        UNION SELECT * FROM (SELECT * FROM threads WHERE number = :number LIMIT 20)
    ) AS t JOIN records AS r USING (thread_id)
    GROUP BY t.thread_id ORDER BY has_same_name DESC"""
# The same opening at the same time is the same thread, whatever its number has become.
_RENUMBERED = """
    SELECT thread_id FROM sightings
    WHERE text_digest = :text AND time = :time AND :opens AND :has_text
        AND json_extract(details, '$.opens') AND coalesce(author = :author, 1)
    ORDER BY thread_id = :given DESC"""
# A mail's id is unique everywhere, and an earlier month knows which thread that mail came to be in.
_OF_PARENT_MAIL = """
    SELECT r.thread_id FROM sightings AS s JOIN records AS r USING (record)
    WHERE s.record_id = :parent_mail AND NOT :opens AND r.thread_id IS NOT NULL"""


def name_threads(db: sqlite3.Connection, source: str) -> None:
    """Give a staged file's posts the ids that their threads have in the workspace."""
    db.execute("CREATE TEMP TABLE IF NOT EXISTS named (given TEXT PRIMARY KEY, name TEXT)")
    taken: set[str] = set()  # a file's own threads are never one another
    for post in db.execute(_FIRST_POSTS, (source,)):
        decided = db.execute("SELECT name FROM named WHERE given = ?", (post["given"],)).fetchone()
        name = decided[0] if decided else _decide(db, dict(post), source, taken)
        taken.add(name)
        db.execute("INSERT OR IGNORE INTO named VALUES (?, ?)", (post["given"], name))
    db.execute(
        "UPDATE staged SET thread_id = (SELECT name FROM named WHERE given = thread_id)"
        " WHERE source = ? AND thread_id IS NOT NULL",
        (source,),
    )


def forget_empty_threads(db: sqlite3.Connection) -> None:
    """This ends a run's naming too."""
    db.execute("DROP TABLE IF EXISTS temp.named")
    db.execute(
        "DELETE FROM threads WHERE NOT EXISTS"
        " (SELECT 1 FROM records WHERE records.thread_id = threads.thread_id)"
    )


def _decide(db: sqlite3.Connection, post: dict[str, object], source: str, taken: set[str]) -> str:
    if parent := db.execute(_OF_PARENT_MAIL, post).fetchone():
        return parent[0]
    given = str(post["given"])
    number = post["number"] = re.split("[/#]", given)[-1]
    known = db.execute(_EVIDENCE, post).fetchall()
    matches = [
        *db.execute(_RENUMBERED, post),
        *(t for t in known if t["agrees"] and not t["contradicts"]),
        *(t for t in known if t["has_same_name"] and (t["agrees"] or not t["contradicts"])),
    ]
    if match := next((t["thread_id"] for t in matches if t["thread_id"] not in taken), None):
        return match
    names = (f"{source} {n}/{given}" if n > 1 else given for n in count(1))
    insert = "INSERT OR IGNORE INTO threads VALUES (?, ?, ?)"
    return next(name for name in names if db.execute(insert, (name, given, number)).rowcount)
