"""Ids that restart, move, appear or vanish change no count, and an edit needs evidence."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from workspaces import QUESTION, SOLUTION, review, thread

from suggestmine.identity.rows import Row
from suggestmine.readers import ReadLog
from suggestmine.records import Passage, Placement
from suggestmine.workspace import candidates
from suggestmine.workspace.ingest import Intake, ingest
from suggestmine.workspace.store import open_workspace, transaction

PLAY_ID = "gp:AOqpTOF7iJfx3vkt9pURFAChS5ysJB3z"


@pytest.fixture
def db(tmp_path):
    with open_workspace(tmp_path, create=True) as connection, transaction(connection):
        yield connection


def said(number):
    return f"Shelf {number} of the reading room could do with a brighter lamp."


def month(source, numbers, **changes):
    rows = (review(place, said(n), f"user {n}", n) for place, n in enumerate(numbers, 1))
    return [replace(row, source=source, **changes) for row in rows]


def named(source, *rows):
    return [replace(row, source=source) for row in rows]


def column(db, name):
    return [
        row[0] for row in db.execute(f"SELECT {name} FROM records JOIN passages USING (record)")
    ]


@pytest.mark.parametrize("form", ["{}", "survey-response-{:04}", "20260000000{}"])
@pytest.mark.parametrize("name", ["jan.csv", "feb.csv"])
def test_ids_that_restart_replace_nothing_and_the_user_is_told(db, form, name):
    ids, log = [form.format(1), form.format(2)], ReadLog()
    ingest(db, named("jan.csv", review(ids[0], "Nothing"), review(ids[1], "More parking")), 1)
    later = named(name, review(ids[0], "Nothing", day=40), review(ids[1], "Fix the lift", day=41))
    assert ingest(db, later, 2, log) == Intake(new=2)
    assert sorted(column(db, "text")) == ["Fix the lift", "More parking", "Nothing", "Nothing"]
    assert "for 2 of its ids" in log.warnings[0] and "both are kept" in log.warnings[0]


@pytest.mark.parametrize(
    "changes",
    [{}, {"has_own_id": False}, {"author": None}, {"author": "renamed"}, {"time": None}],
    ids=str,
)
def test_a_renumbered_export_adds_only_its_new_rows_whatever_else_it_lacks(db, changes):
    ingest(db, month("a.csv", range(12)), 1)
    before, log = dict(zip(column(db, "text"), column(db, "uid"), strict=True)), ReadLog()
    assert ingest(db, month("b.csv", range(14, -1, -1), **changes), 2, log) == Intake(3, 0, 12)
    assert before.items() < dict(zip(column(db, "text"), column(db, "uid"), strict=True)).items()
    assert None not in column(db, "author")[:12] + column(db, "time")[:12]
    assert not any("same text" in warning for warning in log.warnings)


def test_times_in_another_zone_double_nothing(db):
    rows = [replace(r, time=r.time + timedelta(seconds=4321)) for r in month("a.csv", range(5))]
    ingest(db, rows, 1)
    shifted = [replace(r, id=f"x{r.id}", time=r.time + timedelta(hours=5.5)) for r in rows]
    assert ingest(db, named("b.csv", *shifted), 2) == Intake(unchanged=5)


@pytest.mark.parametrize(
    ("north", "south"),
    [
        ({"author": "ann"}, {"author": "bob"}),
        ({"segments": {"ward": "1"}}, {"segments": {"ward": "2"}}),
    ],
)
def test_two_sites_answers_on_one_day_stay_apart(db, north, south):
    ingest(db, named("north.csv", review(1, "Nothing", **north), review(2, said(1))), 1)
    later = named("south.csv", review(1, "Nothing", **south), review(2, said(2), day=1))
    assert ingest(db, later, 2) == Intake(new=2)


def test_a_common_answer_with_no_time_is_kept_twice_and_the_doubt_is_told(db):
    log, bare = ReadLog(), {"day": None, "has_own_id": False}
    ingest(db, named("a.txt", review(1, "Nothing", **bare), review(2, said(1), **bare)), 1)
    later = named("b.txt", review(1, "Nothing", **bare), review(2, said(2), **bare))
    assert ingest(db, later, 2, log) == Intake(new=2)
    assert log.warnings[0].startswith("b.txt: for 1 of its rows, a.txt has the same text")


def test_a_respondents_answer_to_another_question_is_no_edit(db):
    def answer(question, text):
        return replace(review(PLAY_ID, "", "ann"), passages=(Passage("answer", text, question),))

    ingest(db, named("liked.csv", answer("What was good?", "The staff")), 1)
    assert ingest(db, named("wished.csv", answer("What was bad?", "The food")), 2) == Intake(new=1)


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_wins_in_either_order_and_the_earlier_text_is_kept(db, order):
    june = named("june.csv", review(PLAY_ID, "It crashes."), review(1, "Good", day=20))
    july = named("july.csv", review(PLAY_ID, "Fixed, thanks."), review(2, "Fine", day=50))
    for run, rows in enumerate([june, july][::order] * 2, 1):
        ingest(db, rows, run)
    assert sorted(column(db, "text")) == ["Fine", "Fixed, thanks.", "Good"]
    earlier = db.execute("SELECT passages FROM sightings WHERE passages IS NOT NULL")
    assert [json.loads(row[0])[0][-1] for row in earlier] == ["It crashes."]
    db.execute("INSERT INTO passage_words (passage_words, rank) VALUES ('integrity-check', 1)")


def test_an_edit_is_found_under_a_new_number_by_its_author_and_time(db):
    ingest(db, month("a.csv", [1, 2]), 1)
    later = month("b.csv", [3, 2, 1])
    later[2] = replace(later[2], passages=(Passage("body", said(1) + " Thanks."),))
    assert ingest(db, later, 2) == Intake(new=1, changed=1, unchanged=1)


def test_threads_that_are_renumbered_or_restart_keep_their_own_posts(db):
    posts = ("ann", QUESTION), ("bob", SOLUTION)
    ingest(db, thread("1", None, *posts), 1)
    other = [replace(r, author=None) for r in thread("1", None, ("", "Where is it?"), day=9)]
    assert ingest(db, named("b.csv", *other, *thread("2", None, *posts)), 2) == Intake(1, 0, 2)
    assert column(db, "thread_id") == ["1", "1", "b.csv 2/1"]


def test_a_new_month_is_compared_with_few_of_the_earlier_rows(db, monkeypatch):
    """Though every month has the same name, ids and answers."""

    def rows(day):
        return [review(n, ["Nothing", said(n)][n % 2], day=day) for n in range(50)]

    for run in range(1, 21):
        ingest(
            db,
            rows(day=10 * run) + [review(f"x{n}", "Good", day=10 * run) for n in range(run)],
            run,
        )
    made = []
    monkeypatch.setattr(candidates, "Row", lambda *row: made.append(row) or Row(*row))
    assert ingest(db, rows(day=500), 21) == Intake(new=50)
    assert len(made) <= 3 * 50


@pytest.mark.parametrize("day", [None, 30])
def test_months_of_nearly_all_one_answer_agree_by_chance_and_lose_nothing(db, day):
    def rows(first, day):
        texts = [
            said(first + n) if n % 25 == 3 else ["Good", "Nothing"][n % 9 > 0] for n in range(100)
        ]
        return [review(n, text, day=day) for n, text in enumerate(texts, 1)]

    ingest(db, rows(0, day and 0), 1)
    assert ingest(db, rows(100, day), 2) == Intake(new=100)


def test_a_file_that_is_now_decoded_or_threaded_differently_doubles_nothing(db):
    rows = month("a.csv", range(4))
    ingest(db, [*rows, *named("a.csv", review(5, "CafÃ©", "JosÃ©"))], 1)
    rows += named("a.csv", review(5, "Café", "José"))
    assert ingest(db, rows, 2) == Intake(changed=1, unchanged=4)
    posts = [replace(row, placement=Placement(row.id, opens=True)) for row in rows]
    posts[0] = replace(posts[0], passages=(Passage("title", "Lamps"),))
    assert ingest(db, posts, 3) == Intake(changed=1, unchanged=4)
    assert None not in column(db, "thread_id")
