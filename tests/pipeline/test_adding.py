"""A later run spares work that would give what is stored, and no other."""

import csv
from pathlib import Path

import pytest

from suggestmine import mine
from suggestmine.pipeline import highlights, run
from suggestmine.pipeline.mention_table import MentionTable
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.workspace.store import open_workspace

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
EDIT = "Please add more power sockets near the seats. The shower was broken."


@pytest.fixture(scope="module")
def reviews():
    with EXAMPLE.open(encoding="utf-8-sig", newline="") as file:
        texts = [max(row, key=len) for row in csv.reader(file)][1:]
    return [
        {"id": f"review-{n}", "author": f"p{n}", "date": "2024-01-01", "text": text}
        for n, text in enumerate(texts)
    ]


def stored(folder, query):
    with open_workspace(folder) as db:
        return [tuple(row) for row in db.execute(query)]


def test_only_new_sentences_are_judged_even_where_they_take_old_keys(
    tmp_path, reviews, monkeypatch
):
    mine(reviews, tmp_path)
    judged, judge = [], DecisionRules.judge
    monkeypatch.setattr(
        DecisionRules, "judge", lambda self, *args: judged.extend(args[0]) or judge(self, *args)
    )
    summary = mine([*reviews[:-1], reviews[-1] | {"text": EDIT}], tmp_path)
    assert (summary.changed, len(judged)) == (1, 2)
    verdicts = "SELECT text, kind, near_kind, found, score, doubt FROM sentences"
    spared = stored(tmp_path, verdicts)
    assert [row[1] for row in spared[-2:]] == ["request", "problem"]
    stored(tmp_path, "DELETE FROM settings WHERE name = 'judged_on'")
    mine(None, tmp_path)
    assert len(judged) == 2 + summary.sentences and stored(tmp_path, verdicts) == spared


def test_attention_is_kept_until_its_sentence_is_scored_again(tmp_path, reviews, monkeypatch):
    mine(reviews[:-5], tmp_path)
    asked, attend = [], highlights.word_attention
    monkeypatch.setattr(
        highlights, "word_attention", lambda *args: asked.extend(args[1]) or attend(*args)
    )
    mine(reviews, tmp_path)
    ids = "SELECT suggestion_id FROM attention"
    spared = stored(tmp_path, ids)
    assert len(asked) < len(spared) / 2
    asked.clear()
    stored(tmp_path, "UPDATE records SET scored_by = NULL")
    mine(None, tmp_path)
    assert len(asked) == len(spared) and stored(tmp_path, ids) == spared


def test_the_mentions_in_memory_stay_as_they_are_stored(tmp_path, reviews, monkeypatch):
    def admit_all(near, groups, *_):
        return groups[:1] * len(near)

    def compare(db, _, table, **__):
        fresh = MentionTable(db)
        assert table.placed == fresh.placed
        assert (table.vectors_of(table.placed) == fresh.vectors_of(fresh.placed)).all()

    monkeypatch.setattr("suggestmine.pipeline.need_finding.admit", admit_all)
    monkeypatch.setattr(run, "describe_all", compare)
    mine(reviews[::2], tmp_path)
    mine(reviews, tmp_path)
    assert stored(
        tmp_path, "SELECT 1 FROM findings JOIN sentences USING (sentence) WHERE NOT found"
    )
