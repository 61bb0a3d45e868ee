"""Workspaces of model-written texts whose findings and acts a test states: no model runs."""

import csv
import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta

from suggestmine.acts.labels import ACTS
from suggestmine.readers import ReadLog
from suggestmine.records import Passage, Placement, Record
from suggestmine.text.normalise import short_hash
from suggestmine.text.sentences import sentence_spans
from suggestmine.workspace.ingest import ingest
from suggestmine.workspace.store import open_workspace, put_settings, transaction

START = datetime(2024, 1, 1, tzinfo=UTC)
PDF, PDF_AGAIN = "Please add export to PDF.", "We need a PDF export."
DARK, CRASH, TIP = "Add a dark theme.", "It crashes on start.", "Use the shortcuts."
PRAISE = "I like it."
FOUND = {  # sentence: kind, group
    PDF: ("request", "pdf"),
    PDF_AGAIN: ("request", "pdf"),
    DARK: ("request", "dark"),
    CRASH: ("problem", "crash"),
    TIP: ("tip", "keys"),
}
TITLES = {"pdf": "Export to PDF", "dark": "Dark theme", "crash": "Crashes", "keys": "Shortcuts"}
THEMES = {"pdf": "Features", "dark": "Features", "crash": "Stability"}
QUESTION, SOLUTION = "How do I reset my key?", "Open the settings and press Reset."
THANKS, NO_LUCK = "Thanks, that worked.", "That didn't help."
POST_ACTS = {  # a post that starts with this sentence: act, outcome
    QUESTION: ("question", None),
    SOLUTION: ("solution", None),
    THANKS: ("feedback", "worked"),
    NO_LUCK: ("feedback", "failed"),
}


def review(number, text, author=None, day=0, **details):
    time = None if day is None else START + timedelta(day)
    passages = (Passage("body", text),)
    return Record("reviews.csv", str(number), passages, author=author, time=time, **details)


def thread(thread_id, title, *posts, day=0):
    """Each post is (author, text), a day after the one before."""
    return [
        review(
            f"{thread_id}-{n}",
            text,
            author,
            day + n,
            placement=Placement(thread_id, title, n == 0, n, staff=author == "staff"),
        )
        for n, (author, text) in enumerate(posts)
    ]


def reviews():
    """Three people want PDF; one wants a dark theme, four times."""
    return [
        review(1, f"{PRAISE} {PDF} Thanks a lot.", "ann", 0, rating=4, segments={"plan": "Free"}),
        review(2, PDF_AGAIN, "bob", 40, rating=2, link="https://shop.example/2"),
        review(3, f"{PDF} {CRASH}", None, 80, rating=1, segments={"plan": "Team"}),
        *(review(4 + n, f"Day {n} here. {DARK}", "cy", 90 + n, rating=5) for n in range(4)),
        review(8, TIP, "dee", 100),
        review(9, PRAISE, "eve", None),
    ]


def customers(count=600):
    """A year of reviews. Acme's customers crash and rate low; PDF rises and the dark theme falls.
    Some people write twice, of two brands."""
    draw, records = random.Random(0), []
    for n in range(count):
        brand, day = draw.choice(["Acme", "Bolt", "bolt", "Crux", "Dyne"]), draw.randrange(360)
        chances = {
            CRASH: 0.5 if brand == "Acme" else 0.08,
            PDF if brand == "Acme" else PDF_AGAIN: 0.55 if day >= 270 else 0.2,
            DARK: 0.02 if day >= 270 else 0.25,
            TIP: 0.05,
        }
        said = [text for text, chance in chances.items() if draw.random() < chance]
        details = {
            "rating": draw.randint(1, 3) if CRASH in said else draw.randint(2, 5),
            "segments": {"brand": brand, "uses": ";".join(draw.sample(["a", "b", "c"], 2))},
        }
        text = " ".join([PRAISE, *said])
        records.append(review(n, text, f"p{n % (count - 50)}", day, **details))
    return records


def forum():
    return [
        *thread("t1", "Solved", ("ann", QUESTION), ("staff", SOLUTION), ("ann", THANKS), day=20),
        *thread("t2", "Lonely", ("bob", f"{QUESTION} {PDF}")),
        *thread("t3", "Broken", ("cy", QUESTION), ("dee", SOLUTION), ("cy", NO_LUCK), day=10),
    ]


def add_run(folder, records, found=FOUND, titles=TITLES, themes=THEMES, **settings):
    folder.mkdir(exist_ok=True)
    with open_workspace(folder, create=True) as db, transaction(db):
        (run,) = db.execute("SELECT count(*) + 1 FROM runs").fetchone()
        read = ReadLog(skipped_in={records[0].source: Counter({"no text": 2})})
        intake = ingest(db, records, run, read)
        log = {"new": intake.new, "changed": intake.changed, "unchanged": intake.unchanged}
        log |= {"skipped": {"no text": 2}, "warnings": [], "detected": []}
        db.execute("INSERT INTO runs VALUES (?, ?, ?)", (run, START.isoformat(), json.dumps(log)))
        waiting = "SELECT * FROM passages JOIN records USING (record) WHERE scored_by IS NULL"
        for row in db.execute(waiting).fetchall():
            _score(db, row, found)
        db.execute("UPDATE records SET scored_by = 'stated'")
        said = " ".join(found).lower()
        rows = [(group, title, title.lower() in said) for group, title in titles.items()]
        db.executemany("INSERT OR REPLACE INTO group_titles VALUES (?, ?, ?, NULL)", rows)
        db.executemany("INSERT OR REPLACE INTO group_themes VALUES (?, ?)", themes.items())
        usual = {
            "model": "paper",
            "model_name": "stated",
            "acts_model": "acts",
            "acts": ACTS,
            "rules": {"kinds": ["request", "tip", "problem"]},
            "threshold_in_use": 0.5,
        }
        put_settings(db, **usual | settings)
    return folder


def _score(db, row, found):
    for start, end in sentence_spans(row["text"]):
        text = row["text"][start:end]
        kind, group = found.get(text, (None, None))
        place = (
            f"s{short_hash(row['uid'], row['field'], start)}",
            row["passage"],
            start,
            end,
            text,
            short_hash(text),
        )
        domain, doubt = "hardware" if text == CRASH else "software", 1 / len(text)
        db.execute(
            "INSERT INTO sentences VALUES (NULL, ?, ?, ?, ?, ?, ?, x'', ?, ?, ?, ?, ?, NULL)",
            (*place, domain, group is not None, kind, 0.9 if group else 0.1, doubt),
        )
        if group:
            db.execute("INSERT OR IGNORE INTO wordings (wording) VALUES (?)", (place[5],))
            db.execute(
                "INSERT OR IGNORE INTO mentions (mention, wording, group_id, wish)"
                " VALUES (?1, ?1, ?2, ?3)",
                (place[5], group, kind != "problem"),
            )
        if row["thread_id"] and not start:
            act, outcome = POST_ACTS.get(text, ("question", None))
            db.execute(
                "INSERT OR REPLACE INTO post_acts VALUES (?, ?, ?, 0.8, ?, ?, NULL, NULL)",
                (row["record"], act, json.dumps([act]), json.dumps({act: [0, end]}), outcome),
            )


def table(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
