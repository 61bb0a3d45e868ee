"""Which records of a later export are the same as earlier ones."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from suggestmine.records import Passage, Placement, Record
from suggestmine.workspace.ingest import Intake, ingest
from suggestmine.workspace.store import open_workspace


@pytest.fixture
def db(tmp_path):
    with open_workspace(tmp_path, create=True) as connection:
        yield connection


def export(source, *texts, ids=None, **details):
    ids = ids or [str(n) for n in range(1, len(texts) + 1)]
    return [
        Record(source, id, (Passage("text", t),), **details)
        for id, t in zip(ids, texts, strict=True)
    ]


def texts(db):
    return sorted(row[0] for row in db.execute("SELECT text FROM passages"))


def uid_of(db, record_id):
    return db.execute("SELECT uid FROM records WHERE record_id = ?", (record_id,)).fetchone()[0]


def test_a_cumulative_export_adds_its_new_rows_and_applies_its_edits(db):
    ingest(db, export("jan.csv", "a", "b", "c"), 1)
    before = uid_of(db, "2")
    intake = ingest(db, export("feb.csv", "a", "b edited", "c", "d"), 2)
    assert intake == Intake(new=1, changed=1, unchanged=2)
    assert texts(db) == ["a", "b edited", "c", "d"]
    assert uid_of(db, "2") == before


@pytest.mark.parametrize("later_name", ["feb.csv", "jan.csv"])
def test_files_that_each_count_from_one_lose_nothing(db, later_name):
    ingest(db, export("jan.csv", "a", "b", "c"), 1)
    assert ingest(db, export(later_name, "x", "y", "z"), 2) == Intake(new=3)
    assert texts(db) == ["a", "b", "c", "x", "y", "z"]


def test_an_id_repeated_with_other_text_keeps_both_and_a_true_copy_is_counted(db):
    rows = export("a.csv", "one", "two", "two", ids=["7", "7", "7"])
    assert ingest(db, rows, 1) == Intake(new=2, repeated=1)
    assert ingest(db, rows, 2) == Intake(unchanged=2, repeated=1)


def test_rows_with_no_id_are_matched_by_content_and_equal_ones_stay_apart(db):
    ingest(db, export("jan.txt", "a", "a", "b", has_own_id=False), 1)
    later = export("feb.txt", "new", "a", "b", "a", "a", has_own_id=False)
    assert ingest(db, later, 2) == Intake(new=2, unchanged=3)
    assert texts(db) == ["a", "a", "a", "b", "new"]


def test_an_old_export_mined_late_does_not_undo_an_edit(db):
    def version(month):
        time = datetime(2026, month, 1, tzinfo=UTC)
        return export(f"{month}.csv", f"month {month}", ids=["gp:AOq0123456789xyz"], time=time)

    assert ingest(db, version(1) + version(3), 1) == Intake(new=1, repeated=1)
    assert ingest(db, version(2), 2) == Intake(repeated=1)
    assert texts(db) == ["month 3"]


def test_half_a_surrogate_pair_keeps_its_place(db):
    ingest(db, export("a.json", "x\ud83dy"), 1)
    assert texts(db) == ["x?y"]


def test_a_short_id_in_another_file_replaces_nothing(db):
    rows = export("a.csv", "one", ids=["TICKET-0001"]) + export("b.csv", "two", ids=["TICKET-0001"])
    assert ingest(db, rows, 1) == Intake(new=2)


def test_the_same_file_with_its_dates_read_the_other_way_doubles_nothing(db):
    for run, (month, day) in enumerate([(1, 2), (2, 1)], 1):
        time = datetime(2024, month, day, tzinfo=UTC)
        ingest(db, export("a.csv", "a", "b", has_own_id=False, time=time), run)
    assert [row[0][:10] for row in db.execute("SELECT time FROM records")] == ["2024-02-01"] * 2


@pytest.mark.parametrize("has_own_id", [True, False])
def test_the_same_file_with_other_text_columns_doubles_nothing(db, has_own_id):
    rows = export("survey.csv", "", "", "", has_own_id=has_own_id)
    for run, columns in enumerate([["liked"], ["liked", "wish"], ["wish"], ["other"]], 1):
        read = [replace(r, passages=tuple(Passage(c, c + r.id) for c in columns)) for r in rows]
        ingest(db, read, run)
        assert texts(db) == sorted(column + row.id for column in columns for row in rows)


def test_a_file_whose_every_row_was_touched_up_is_still_that_file(db):
    ingest(db, export("a.csv", "red hat.", "blue sock.", "old boot."), 1)
    assert ingest(db, export("a.csv", "red hat!", "blue sock!", "old boot!"), 2) == Intake(
        changed=3
    )


def thread(source, thread_id, title, *posts):
    return [
        Record(
            source,
            str(n),
            (Passage("text", text),),
            author=who,
            placement=Placement(thread_id, title, n == 0),
        )
        for n, (who, text) in enumerate(posts)
    ]


def thread_sizes(db):
    return dict(db.execute("SELECT thread_id, count(*) FROM records GROUP BY 1").fetchall())


def test_threads_are_recognised_whether_or_not_their_forum_is_named(db):
    printer, wifi = [("a", "It jams."), ("b", "Clean it.")], [("c", "It drops.")]
    ingest(db, thread("one", "1", "Printer", *printer), 1)
    ingest(db, thread("two", "1", "Wifi", *wifi), 2)
    assert thread_sizes(db) == {"1": 2, "two 2/1": 1}
    both = thread("one", "one/1", "Printer", *printer) + thread(
        "two", "two/1", "Wifi", *wifi, ("d", "Reboot.")
    )
    assert ingest(db, both, 3) == Intake(new=1, unchanged=3)
    ingest(db, thread("one", "1", "[solved] Printer", *printer, ("a", "Thanks.")), 4)
    assert thread_sizes(db) == {"1": 3, "two 2/1": 2}


def test_one_files_threads_stay_apart_though_their_titles_and_id_endings_agree(db):
    rows = [row for id in ("x/5/all", "x/6/all") for row in thread("one", id, "Help", ("a", id))]
    ingest(db, rows, 1)
    assert thread_sizes(db) == {"x/5/all": 1, "x/6/all": 1}
