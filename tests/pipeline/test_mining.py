import csv
import json
import sqlite3
from pathlib import Path

import pytest

from suggestmine import InputError, findings, mine, search
from suggestmine.encoder.runtime import Runtime
from suggestmine.suggestions.classifier import Classifier
from suggestmine.workspace.store import DATABASE, open_workspace

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
REQUEST = "Please add more power sockets near the seats."
LONG_REVIEW = "😀 We flew out on a Monday. " * 30 + REQUEST + " Then we boarded."
JANUARY = [
    {"id": "a1", "author": "ann", "review": LONG_REVIEW},
    {"id": "a2", "author": "bo", "review": "The shower was broken and had no hot water."},
    {"id": "a3", "author": "cy", "review": "Lovely place, we had a great time."},
    {"id": "a4", "author": "di", "review": "Make sure you book a table in advance."},
    {"id": "a5", "author": "ed", "review": "Le salon est très calme mais il n'y a pas de douche."},
    {"id": "a6", "author": "flo", "review": ""},
]
NEW = {"id": "a7", "author": "gus", "review": "They should put more power sockets by the seats."}


@pytest.fixture
def scored(monkeypatch):
    """Every text that reaches the model."""
    seen, logits = [], Classifier.logits

    def spy(self, texts, contexts=None):
        seen.extend(texts)
        return logits(self, texts, contexts)

    monkeypatch.setattr(Classifier, "logits", spy)
    return seen


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_one_request_in_a_long_review_is_quoted_exactly_and_every_row_is_counted(tmp_path, scored):
    summary = mine(JANUARY, tmp_path)
    rows = {row["record_id"]: row for row in table(tmp_path / "suggestions.csv")}
    assert {id: row["kind"] for id, row in rows.items()} == {
        "a1": "request",
        "a2": "problem",
        "a4": "tip",
    }
    assert (
        LONG_REVIEW[int(rows["a1"]["start"]) : int(rows["a1"]["end"])]
        == REQUEST
        == rows["a1"]["text"]
    )
    assert summary.records == 4 and sum(summary.skipped.values()) == 2
    assert [count for reason, count in summary.skipped.items() if "language" in reason] == [1]
    assert json.loads((tmp_path / "summary.json").read_text())["kinds"] == summary.kinds
    assert len(scored) == len(set(scored)) < summary.sentences


def test_a_later_export_scores_only_what_is_new_and_keeps_ids(tmp_path, scored):
    mine(JANUARY, tmp_path)
    before = findings(tmp_path)
    scored.clear()
    summary = mine([NEW, *reversed(JANUARY)], tmp_path)
    *kept, added = findings(tmp_path)
    assert scored == [NEW["review"]] and kept == before
    assert added.group_id == before[0].group_id
    assert (summary.new, summary.changed, summary.unchanged) == (1, 0, 5)


def test_a_survey_tools_filler_is_no_finding(tmp_path):
    real = "Reception did not answer the phone for an hour."
    assert mine(["Did not answer", "[No response]", real], tmp_path).records == 3
    assert [finding.text for finding in findings(tmp_path)] == [real]


def test_ids_do_not_depend_on_row_order(tmp_path):
    mine([*JANUARY, NEW], tmp_path / "one")
    mine([NEW, *reversed(JANUARY)], tmp_path / "other")
    assert set(findings(tmp_path / "one")) == set(findings(tmp_path / "other"))


def test_a_stricter_threshold_renders_again_with_no_model(tmp_path, monkeypatch):
    usual = mine(EXAMPLE, tmp_path)
    monkeypatch.setattr(Runtime, "__init__", lambda *_: pytest.fail("loaded a model"))
    strict = mine(None, tmp_path, threshold=0.9)
    scores = [float(row["score"]) for row in table(tmp_path / "suggestions.csv")]
    assert 0 < strict.suggestions < usual.suggestions and min(scores) >= 0.9
    assert mine(None, tmp_path).threshold == 0.9


def test_another_pack_rescores_and_keeps_corrections(tmp_path, scored):
    mine([*JANUARY, NEW], tmp_path)
    rejected = next(f for f in findings(tmp_path) if f.text == REQUEST)
    with open_workspace(tmp_path) as db:
        db.execute(
            "INSERT INTO corrections VALUES (1, 1, '', 'kind', ?, 'none', '{}')",
            (rejected.suggestion_id,),
        )
    scored.clear()
    assert mine(None, tmp_path, model="paper").model == "paper"
    texts = [finding.text for finding in findings(tmp_path)]
    assert REQUEST in scored and REQUEST not in texts and NEW["review"] in texts


def test_findings_are_sorted_into_the_users_areas(tmp_path):
    areas = tmp_path / "areas.txt"
    areas.write_text("Power: sockets, charging and plugs\n\nBathrooms - showers, toilets\n")
    mine(
        [*JANUARY, {"id": "x", "review": "Please offer vegan cakes."}],
        tmp_path / "out",
        areas=areas,
    )
    domains = {finding.record_id: finding.domain for finding in findings(tmp_path / "out")}
    assert [domains[id] for id in ("a1", "a2", "x")] == ["Power", "Bathrooms", "other"]


def test_search_matches_word_forms_filters_by_kind_and_takes_no_operators(tmp_path):
    mine(JANUARY, tmp_path)
    assert [hit.text for hit in search(tmp_path, "socket", kind="request")] == [REQUEST]
    assert (
        search(tmp_path, "Monday", kind="request") == search(tmp_path, "socket", kind="tip") == []
    )
    assert [hit.record_id for hit in search(tmp_path, '"showers" AND (hot*')] == ["a2"]
    with pytest.raises(InputError, match="request, tip, problem"):
        search(tmp_path, "socket", kind="wish")


def test_threads_get_acts_a_status_and_searchable_solutions(tmp_path):
    def thread(id, title, *posts):
        rows = [{"post_id": n, "author": who, "text": text} for n, (who, text) in enumerate(posts)]
        return json.dumps({"thread_id": id, "title": title, "posts": rows}) + "\n"

    fix = "You should give it a fixed address in the router settings and restart it."
    (tmp_path / "forum.jsonl").write_text(
        thread(
            "t1",
            "Printer keeps going offline",
            ("a", "My printer drops off the network every day. How do I stop that?"),
            ("b", fix),
            ("a", "Thanks, that fixed it!"),
        )
        + thread("t2", "Scanner", ("c", "How do I scan to a folder?"))
    )
    out = tmp_path / "out"
    mine(tmp_path / "forum.jsonl", out)
    assert {r["thread_id"]: r["status"] for r in table(out / "threads.csv")} == {
        "t1": "solved",
        "t2": "unanswered",
    }
    assert [hit.text for hit in search(out, "printer", act="solution")] == [fix]
    assert [(r["kind"], r["act"]) for r in table(out / "suggestions.csv") if r["text"] == fix] == [
        ("tip", "solution")
    ]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 99", "Upgrade suggestmine"),
        ("PRAGMA application_id = 0", "another program"),
    ],
)
def test_a_database_that_is_not_ours_to_change_is_left_alone(tmp_path, statement, cause):
    mine(JANUARY, tmp_path)
    db = sqlite3.connect(tmp_path / DATABASE)
    db.execute(statement)
    db.close()
    before = (tmp_path / DATABASE).read_bytes()
    with pytest.raises(InputError, match=cause):
        mine([NEW], tmp_path)
    assert (tmp_path / DATABASE).read_bytes() == before


def test_a_reply_by_staff_gives_no_finding(tmp_path):
    posts = [
        {"thread_id": 1, "id": "ask", "staff": False, "text": REQUEST},
        {"thread_id": 1, "id": "reply", "staff": True, "text": "Please send us a screenshot."},
        {"thread_id": 1, "id": "again", "staff": False, "text": NEW["review"]},
    ]
    assert mine(posts, tmp_path).records == 3
    assert {row["record_id"] for row in table(tmp_path / "suggestions.csv")} == {"ask", "again"}
