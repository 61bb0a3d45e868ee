"""Any run of overlapping exports of one population ends with its true records and people."""

import random
import uuid
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import pytest
from workspaces import PDF, START

from suggestmine.records import Passage, Record
from suggestmine.workspace.ingest import ingest
from suggestmine.workspace.store import open_workspace, timestamp, transaction

COMMON = ["Nothing", "Nothing", "Good", "More parking", PDF]
WEEKS = 6
SCHEMES = {
    "stable": lambda record, place, draw: f"R{record.id}",
    "a store's": lambda record, place, draw: str(7_000_000_000 + 977 * int(record.id)),
    "from 1": lambda record, place, draw: str(place),
    "long, from 1": lambda record, place, draw: f"survey-response-{place:04}",
    "big, from 1": lambda record, place, draw: str(202_600_000_000 + place),
    "new every time": lambda record, place, draw: str(uuid.UUID(int=draw.getrandbits(128))),
    "none": lambda record, place, draw: str(place),
}


def population(draw, clock, has_authors):
    """Weeks of answers, half of them common. Each week holds two that are like no other."""
    weeks, number = [], 0
    for week in range(WEEKS):
        is_own = [True, True, *(draw.random() < 0.3 for _ in range(draw.randint(0, 9)))]
        draw.shuffle(is_own)
        weeks.append([])
        for place, own in enumerate(is_own):
            number += 1
            text = f"Please add what visitor {number} asked for at the front desk."
            seconds = draw.randrange(1, 80_000) if clock == "exact" else 0
            time = START + timedelta(7 * week + place // 4, seconds)
            weeks[-1].append(
                Record(
                    "",
                    str(number),
                    (Passage("text", text if own else draw.choice(COMMON)),),
                    author=draw.choice([None, *"abcdefghijkl"]) if has_authors else None,
                    time=None if clock == "none" else time,
                )
            )
    return weeks


def exports(draw, weeks, may_shuffle):
    """Windows that cover every week, each with its own ids, order and name."""
    cuts = [0, *sorted(draw.sample(range(1, WEEKS), 2)), WEEKS]
    windows = [(max(0, a - draw.randint(0, 2)), b) for a, b in pairwise(cuts)]
    windows += [sorted(draw.sample(range(WEEKS + 1), 2)) for _ in range(draw.randint(0, 3))]
    draw.shuffle(windows)
    usual, has_one_name = draw.choice(list(SCHEMES)), draw.random() < 0.3
    for number, (first, last) in enumerate(windows):
        rows = [record for week in weeks[first:last] for record in week][:: draw.choice([1, -1])]
        if may_shuffle and draw.random() < 0.3:
            draw.shuffle(rows)
        scheme = draw.choice([usual, usual, *SCHEMES][: draw.choice([1, 9])])
        name = "export.csv" if has_one_name else f"export-{number}.csv"
        yield [
            replace(r, source=name, id=SCHEMES[scheme](r, n, draw), has_own_id=scheme != "none")
            for n, r in enumerate(rows, 1)
        ]


def held(db):
    rows = db.execute("SELECT uid, text, author, time FROM records JOIN passages USING (record)")
    return {uid: tuple(rest) for uid, *rest in rows}


@pytest.mark.parametrize("has_authors", [True, False])
@pytest.mark.parametrize("clock", ["exact", "day", "none"])
def test_the_true_records_remain_and_each_keeps_the_uid_that_corrections_name(
    tmp_path, clock, has_authors
):
    with open_workspace(tmp_path, create=True) as db:
        for seed in range(60):
            draw = random.Random(seed)
            weeks = population(draw, clock, has_authors)
            with transaction(db):
                # With no times, only its place tells one "Nothing" from another.
                for run, rows in enumerate(exports(draw, weeks, clock != "none"), 1):
                    before = held(db)
                    intake = ingest(db, rows, run)
                    assert before.items() <= held(db).items(), seed
                    assert intake.new + intake.unchanged + intake.repeated == len(rows), seed
                truth = Counter(
                    (r.passages[0].text, r.author, timestamp(r.time))
                    for week in weeks
                    for r in week
                )
                assert Counter(held(db).values()) == truth, seed
                db.rollback()
