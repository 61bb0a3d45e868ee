"""Every total is for the whole workspace, and the same wherever it is shown."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from workspaces import add_run, review

import suggestmine
from suggestmine.readers import ReadLog, read
from suggestmine.report import render
from suggestmine.workspace.ingest import ingest
from suggestmine.workspace.runs import count_runs, log_run
from suggestmine.workspace.sources import FOREIGN, total_skipped
from suggestmine.workspace.store import open_workspace, transaction

MONTHS = Path(__file__).parents[1] / "formats" / "1" / "months"
RELEASED_IDS = ["s31fdbfc8972e7556", "sb92e0508f857f87e", "sd489e2e28ac63cf2", "scf81e53e4bf56daa"]


def read_into(folder, *paths):
    with open_workspace(folder, create=True) as db, transaction(db):
        log, run = ReadLog(), count_runs(db) + 1
        intake = ingest(db, read(list(paths), log=log), run, log)
        log_run(db, run, {"detected": []})
        return intake, total_skipped(db)


def counts(folder):
    return {s.source: (s.records, sum(s.skipped.values())) for s in suggestmine.sources(folder)}


@pytest.fixture
def released(tmp_path):
    """The release mined jan, feb (jan and more, one row edited), feb again, then kiosk and web."""
    return shutil.copytree(MONTHS / "workspace", tmp_path / "out")


def test_the_files_of_one_run_each_count_their_own_skipped_rows(tmp_path):
    assert read_into(tmp_path, MONTHS / "kiosk.csv", MONTHS / "web.csv")[1] == {"no text": 4}
    assert counts(tmp_path) == {"kiosk.csv": (3, 1), "web.csv": (1, 3)}


@pytest.mark.parametrize("order", ["jan feb", "feb jan", "feb feb", "jan feb jan feb"])
def test_a_blank_row_that_two_exports_hold_counts_once(tmp_path, order):
    totals = [read_into(tmp_path, MONTHS / f"{name}.csv")[1] for name in order.split()]
    assert totals[-1] == {"no text": 2}
    assert counts(tmp_path)["feb.csv"] == (6, 2)


def test_different_files_of_one_name_add_up_and_one_of_blank_rows_is_listed(tmp_path):
    for name in ("kiosk", "web", "kiosk"):
        read_into(tmp_path, shutil.copy(MONTHS / f"{name}.csv", tmp_path / "export.csv"))
    (tmp_path / "stars.csv").write_text("review,rating\n,5\n,4\n")
    with open_workspace(tmp_path) as db:
        log = ReadLog()
        ingest(
            db, read(tmp_path / "stars.csv", suggestmine.ReadOptions(text=("review",)), log), 3, log
        )
        assert total_skipped(db) == {"no text": 6}
    assert counts(tmp_path) == {"export.csv": (4, 4), "stars.csv": (0, 2)}


def test_the_summary_the_digest_and_the_command_agree(tmp_path, cli):
    add_run(tmp_path, [review(1, "Good", "ann"), review(2, "Fine", "ann")])
    render(add_run(tmp_path, [review(3, "Fair", day=30)]))
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["skipped"], summary["total_skipped"]) == ({"no text": 2}, {"no text": 4})
    assert (summary["records"], summary["people"]) == (3, 2)
    assert "4 rows skipped" in (tmp_path / "digest.md").read_text()
    assert [json.loads(cli("sources", tmp_path, "--json").out)] == summary["sources"]
    assert "reviews.csv: 3 records mined, 4 skipped\n    runs 1 (" in cli("sources", tmp_path).out


def test_a_released_workspace_gets_its_totals_from_its_run_logs(released):
    sources = {source.source: source for source in suggestmine.sources(released)}
    assert counts(released) == {
        "jan.csv": (4, 1),
        "feb.csv": (5, 3),
        "kiosk.csv": (3, 0),
        "web.csv": (1, 0),
    }
    assert [run["run"] for run in sources["feb.csv"].runs] == [2, 3]
    assert [s.skipped_is_complete for s in sources.values()] == [True, True, False, False]
    with open_workspace(released) as db:
        assert total_skipped(db) == {"no text": 6, FOREIGN: 1}


def test_mining_the_released_workspaces_files_again_changes_no_count_and_no_id(released):
    before = [(f.suggestion_id, f.group_id) for f in suggestmine.findings(released)]
    assert [name for name, _ in before] == RELEASED_IDS
    for name in ("web", "feb", "kiosk", "jan"):
        intake, skipped = read_into(released, MONTHS / f"{name}.csv")
        assert (intake.new, intake.changed) == (0, 0)
        assert Counter(skipped) == {"no text": 6, FOREIGN: 1}
    assert [(f.suggestion_id, f.group_id) for f in suggestmine.findings(released)] == before
    assert counts(released)["web.csv"] == (1, 3)
