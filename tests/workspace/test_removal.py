"""Removal is proved by reading every byte of every file in the folder."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from workspaces import table

from suggestmine import InputError, SetupError, findings, mine, remove, search, sources
from suggestmine.api import removing
from suggestmine.workspace import corrections
from suggestmine.workspace.naming import describe_changes
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.resume import RESUME_FILE
from suggestmine.workspace.sources import REMOVED
from suggestmine.workspace.store import DATABASE, open_workspace

MONTHS = Path(__file__).parents[1] / "formats" / "1" / "months"
JANUARY = """id,author,date,review,club
1,ann,2026-01-03,Please add more power sockets near the seats.,Leeds
2,Zofia Quarrington,2026-01-04,Please add a xylophone corner for toddlers.,Ystradgynlais
3,bob,2026-01-05,The shower was broken and had no hot water.,York
4,Zofia Quarrington,2026-01-06,Please add more power sockets near kumquat seats.,Ystradgynlais
5,Zofia Quarrington,on Walpurgis night,Nothing,Ystradgynlais
6,cy,2026-01-08,Nothing,York
7,dee,2026-01-09,,York
"""
FEBRUARY = (
    JANUARY.replace("a xylophone corner for toddlers", "a vuvuzela rack").replace(
        "no hot water.", "no hot water. Please add a jacuzzi to the spa."
    )
    + "8,Wendeline,2026-02-02,Please stock quokka postcards in the shop.,Oswaldtwistle\n"
)
HERS = ["zofia", "quarrington", "xylophon", "vuvuzela", "kumquat", "ystradgynlais", "walpurgis"]


def traces(folder, words):
    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    return [word for word in words if any(word.encode() in data.lower() for data in contents)]


def finding(folder, words):
    return next(found for found in findings(folder) if words in found.text)


def changes(folder):
    with open_workspace(folder) as db:
        return [change.description for change in describe_changes(db, Privacy(), 50)]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    """Two months, with edits and with corrections on both sides of them."""
    home = tmp_path_factory.mktemp("months")
    (home / "jan.csv").write_text(JANUARY)
    (home / "feb.csv").write_text(FEBRUARY)
    out = home / "out"
    mine(home / "jan.csv", out)
    with open_workspace(out) as db:
        corrections.set_kind(db, [finding(out, "xylophone").suggestion_id], "tip")
        both = [finding(out, words).suggestion_id for words in ("kumquat", "shower")]
        corrections.set_kind(db, both, "request")
        corrections.set_status(db, finding(out, "Please add more power").group_id, "planned")
    mine(home / "feb.csv", out)
    with open_workspace(out) as db:
        corrections.rename_group(db, finding(out, "vuvuzela").group_id, "Vuvuzela storage")
        corrections.set_kind(db, [finding(out, "jacuzzi").suggestion_id], "tip")
    return home


@pytest.fixture
def out(mined, tmp_path):
    return shutil.copytree(mined / "out", tmp_path / "out")


def test_nothing_of_a_removed_person_stays_and_all_else_does(out, mined):
    others = [found for found in findings(out) if found.author != "Zofia Quarrington"]
    (out / RESUME_FILE).write_text("kumquat")
    (out / ".report.html.draft").write_text("kumquat")
    with closing(sqlite3.connect(out / DATABASE)) as server:  # which keeps the log from going
        server.execute("PRAGMA secure_delete = OFF")
        server.executescript("CREATE TABLE old AS SELECT text FROM passages; DROP TABLE old")
        assert traces(out, HERS) == HERS and b"kumquat" in (out / f"{DATABASE}-wal").read_bytes()
        removed = remove(out, author="zofia quarrington", yes=True)
        assert traces(out, [*HERS, "shower"]) == ["shower"]
    assert (removed.records, removed.findings, removed.corrections) == (3, 2, 2)
    assert findings(out) == others and search(out, "sockets")[0].record_id == "1"
    (planned,) = [row["title"] for row in table(out, "groups") if row["status"]]
    assert changes(out)[1:] == [f"Marked “{planned}” planned", "Labelled as a request: 2 sentences"]

    skipped = json.loads((out / "summary.json").read_text())["total_skipped"]
    for name in ("feb.csv", "jan.csv"):
        summary = mine(mined / name, out)
        assert (summary.records, summary.new, summary.skipped[REMOVED]) == (4, 0, 3)
        assert summary.total_skipped == skipped == {"no text": 1, REMOVED: 3}
    assert traces(out, HERS[:-1]) == []  # the warning about a line of the file is given again


def test_so_small_a_page_is_not_compressed_past_the_scan(out, tmp_path):
    (tmp_path / "page").mkdir()
    shutil.copy(out / "report.html", tmp_path / "page")
    assert traces(tmp_path / "page", ["kumquat"]) == ["kumquat"]


def test_a_removed_person_stays_out_under_another_name_or_with_new_words(out, tmp_path):
    remove(out, author="Zofia Quarrington", yes=True)
    later = FEBRUARY.replace("Zofia Quarrington,2026", "ZQ,2026").replace("\n4,", "\n40,")
    (tmp_path / "mar.csv").write_text(later + "9,Zofia Quarrington,2026-03-01,Add a zither.,Ely\n")
    assert mine(tmp_path / "mar.csv", out).new == 0
    assert traces(out, ["kumquat", "vuvuzela", "zither", "zofia"]) == []


def test_removing_a_source_leaves_what_the_others_gave(out, mined):
    shower, theirs = (
        finding(out, "shower"),
        ["quokka", "wendeline", "jacuzzi", "vuvuzela", "feb.csv"],
    )
    removed = remove(out, source=str(mined / "feb.csv"), yes=True)
    assert (removed.records, removed.kept) == (1, 6) and traces(out, theirs) == []
    assert [(s.source, s.records, s.skipped) for s in sources(out)] == [
        ("jan.csv", 6, {"no text": 1})
    ]
    assert finding(out, "xylophone").kind == "tip"  # January's text is back, with its correction
    after = finding(out, "shower")
    assert (after.suggestion_id, after.group_id, after.kind, after.source) == (
        (shower.suggestion_id, shower.group_id, "request", "jan.csv")
    )
    assert mine(mined / "feb.csv", out).records == 7


def test_removing_the_earlier_source_takes_its_earlier_texts_and_the_last_leaves_nothing(out):
    before = findings(out)
    remove(out, source="jan.csv", yes=True)
    assert findings(out) == before and traces(out, ["xylophon", "jan.csv"]) == []
    remove(out, source="feb.csv", yes=True)
    assert traces(out, [*HERS, "shower", "socket"]) == [] and sources(out) == changes(out) == []
    assert json.loads((out / "summary.json").read_text())["records"] == 0


def test_one_removed_answer_keeps_out_no_other_like_it(tmp_path):
    rows = [{"date": "2026-01-05", "review": text} for text in ("Nothing", "Nothing", "Good")]
    mine(rows, tmp_path)
    remove(tmp_path, record="2", yes=True)
    assert mine(rows[::-1], tmp_path).records == 2
    assert mine([*rows, rows[0]], tmp_path).records == 3


def test_a_threads_title_goes_with_its_opener_and_the_replies_stay(tmp_path):
    def line(name, title, *posts):
        rows = [{"post_id": n, "author": who, "text": text} for n, (who, text) in enumerate(posts)]
        return json.dumps({"thread_id": name, "title": title, "posts": rows}) + "\n"

    forum, out = tmp_path / "forum.jsonl", tmp_path / "out"
    forum.write_text(
        line("t1", "Xylophone jams", ("zofia", "How do I free the kumquat?"), ("bob", "Oil it."))
        + line("t2", "Vuvuzela", ("zofia", "Where can I buy one?"))
    )
    mine(forum, out)
    with open_workspace(out) as db:
        corrections.set_act(db, "t1", "1", "solution", "")
        corrections.set_handled(db, "t2", True)
    remove(out, author="zofia", yes=True)
    assert traces(out, HERS) == []
    assert changes(out) == ["Labelled a post of “(no title)” as solution"]
    mine(forum, out)
    assert traces(out, HERS) == []
    assert [(p["thread_id"], p["act"]) for p in table(out, "posts")] == [("t1", "solution")]
    remove(out, record="1", yes=True)
    assert not (out / "posts.csv").exists()
    with pytest.raises(InputError, match=REMOVED):
        mine(forum, out)


def test_a_released_workspace_forgets_the_correction_to_a_sentence_edited_away(tmp_path):
    out = shutil.copytree(MONTHS / "workspace", tmp_path / "out")
    assert traces(out, ["zinnwaldite"]) and len(changes(out)) == 3
    remove(out, author="dee", yes=True)
    assert not traces(out, ["zinnwaldite"]) and len(changes(out)) == 2


def test_a_removal_that_is_cut_short_is_finished_by_the_next_run(out, monkeypatch):
    def fail_after_deleting(db, folder):
        if not (folder / "report.html").exists():
            raise SetupError("the disk is full")

    monkeypatch.setattr(removing, "erase_if_due", fail_after_deleting)
    with pytest.raises(SetupError):
        remove(out, author="Zofia Quarrington", yes=True)
    assert traces(out, HERS)
    mine(None, out)
    assert traces(out, HERS) == [] and (out / "report.html").exists()


def test_the_command_says_what_would_go_and_waits_for_a_yes(out, cli, monkeypatch):
    before = findings(out), changes(out)
    refused = cli("remove", out, "--author", "Zofia Quarrington")
    assert refused.status == 2 and "3 records, 2 findings, 2 corrections" in refused.err
    with monkeypatch.context() as terminal:
        terminal.setattr("suggestmine.cli.remove._can_ask", lambda: True)
        assert cli("remove", out, "--source", "feb.csv", stdin="n\n").status == 1
        assert (
            not remove(out, record="feb.csv:8").is_done and (findings(out), changes(out)) == before
        )
        assert cli("remove", out, "--record", "8", stdin="y\n").status == 0
    assert (
        cli("remove", out, "--record", finding(out, "kumquat").suggestion_id, "--yes").status == 0
    )
    assert traces(out, ["quokka", "kumquat"]) == []


@pytest.mark.parametrize(
    ("what", "cause"),
    [
        ({}, "one of --source"),
        ({"source": "feb.csv", "author": "ann"}, "one of --source"),
        ({"source": "march.csv"}, 'Found: "jan.csv", "feb.csv"'),
        ({"author": "an"}, "no author"),
        ({"record": "%"}, "no record"),
    ],
)
def test_what_is_not_there_is_refused(out, what, cause):
    with pytest.raises(InputError, match=cause):
        remove(out, yes=True, **what)


def test_an_id_that_two_records_have_is_refused_with_ways_to_tell_them_apart(tmp_path):
    out = shutil.copytree(MONTHS / "workspace", tmp_path / "out")
    with pytest.raises(InputError, match="3 records have the id") as refusal:
        remove(out, record="1", yes=True)
    stand_in = re.search(r"(id-\w+) \(web.csv", str(refusal.value))[1]
    assert (
        remove(out, record=stand_in).sources
        == remove(out, record="web.csv:1").sources
        == ["web.csv"]
    )
