import shutil
from collections import Counter
from types import SimpleNamespace

import pytest
from own_rules import FAULTS, HER_LABELS, PRICES, REVIEWS, label

from suggestmine import InputError, TrainSettings, group, mentions, mine, train_pack
from suggestmine.encoder.runtime import RunOptions
from suggestmine.suggestions.classifier import Classifier
from suggestmine.train import choosing
from suggestmine.train.refit import refitting
from suggestmine.workspace.corrections import merge_groups
from suggestmine.workspace.lessons import read_lessons
from suggestmine.workspace.store import open_workspace
from suggestmine.workspace.tracked_needs import collect, track_need, tracked_needs

FROM_GENERAL = TrainSettings(start_from="general")
ELSEWHERE = {
    "The shower was broken and had no hot water.": "problem",
    "Our train was cancelled and nobody told us.": "problem",
    "They should put more power sockets by the seats.": "request",
    "Make sure you book a table in advance.": "tip",
    "Lovely place, we had a great time.": None,
}


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mined")
    mine(REVIEWS, folder)
    return folder


@pytest.fixture
def folder(mined, tmp_path):
    return shutil.copytree(mined, tmp_path / "out")


@pytest.fixture(scope="module")
def learnt(mined, tmp_path_factory):
    folder = shutil.copytree(mined, tmp_path_factory.mktemp("learnt") / "out")
    label(folder, HER_LABELS)
    result = train_pack(folder, folder.with_name("pack"), FROM_GENERAL)
    return SimpleNamespace(folder=folder, pack=folder.with_name("pack"), result=result)


@pytest.fixture
def little_stock(monkeypatch, tmp_path):
    (tmp_path / "stock.txt").write_text("\n".join(ELSEWHERE))
    monkeypatch.setattr(refitting, "_STOCK", tmp_path / "stock.txt")


def kinds(model, texts, thorough=False):
    return [said.kind for said in Classifier(model, RunOptions(thorough=thorough)).predict(texts)]


@pytest.mark.parametrize("thorough", [False, True])
def test_labels_with_no_suggestion_teach_her_rule_and_nothing_is_forgotten(learnt, thorough):
    unseen = PRICES[27:]
    assert kinds("general", unseen, thorough).count("problem") >= 7
    assert kinds(learnt.pack, unseen, thorough).count("problem") <= 3
    assert set(kinds(learnt.pack, FAULTS[1::2], thorough)) == {"problem"}
    assert kinds(learnt.pack, list(ELSEWHERE), thorough) == list(ELSEWHERE.values())


def test_the_thresholds_and_the_fast_path_stay(learnt):
    old, new = Classifier().rules, Classifier(learnt.pack).rules
    assert (new.suggestion, new.problem) == (old.suggestion, old.problem)
    assert new.student_margin is not None and any(new.exit_margins)


def test_every_kind_is_reported_with_the_findings_that_mining_then_gives(learnt):
    comparison = learnt.result.comparison
    assert learnt.result.is_better and comparison.labels.checked == len(HER_LABELS)
    assert list(comparison.kinds) == ["request", "tip", "problem"]
    problems = comparison.kinds["problem"]
    assert problems.labelled == 12 and problems.wrongly_found[1] < problems.wrongly_found[0] / 2
    unjudged = [text for text in REVIEWS if text not in HER_LABELS]
    assert problems.findings == tuple(
        kinds(model, unjudged, thorough=True).count("problem") for model in ("general", learnt.pack)
    )
    card = (learnt.pack / "README.md").read_text()
    assert "That is better" in card and str(learnt.folder.parent) not in card


def test_a_pack_that_is_no_better_is_not_recommended(cli, folder, tmp_path, little_stock):
    label(folder, dict.fromkeys(FAULTS, "problem"))
    run = cli("train", folder, "-o", tmp_path / "pack", "--from", "general")
    assert run.status == 0 and "| problem | 24 | 0 → 0 | 0 → 0 |" in run.err
    assert "That is no better" in run.err and "Keep general" in run.err and "--model" not in run.err


def test_one_plain_yes_is_taken(tmp_path, little_stock):
    result = train_pack([{"text": REVIEWS[-7], "suggestion": 1}], tmp_path / "pack", FROM_GENERAL)
    assert result.comparison.kinds["suggestion"].labelled == 1 and not result.is_better


def test_a_merge_teaches_the_groups_of_other_texts(folder, tmp_path):
    def main_group(words):
        found = Counter(m["group_id"] for m in mentions(folder) if words in m["text"])
        return found.most_common()[0][0]

    new = ["The notes page crashes whenever I open it.", "The notes page loses my changes."]
    with open_workspace(folder) as db:
        merge_groups(db, main_group("loses my changes"), main_group("crashes"))
    result = train_pack(folder, tmp_path / "pack", FROM_GENERAL)
    assert result.comparison.labels is None and result.comparison.groups.fixed > 0
    assert len(set(group(new))) == 2
    assert len(set(group(new, model=tmp_path / "pack"))) == 1


def test_sentences_that_another_pack_scores_are_left_out_and_counted(folder):
    label(folder, HER_LABELS)
    with open_workspace(folder) as db:
        db.execute("UPDATE records SET language = 'fr', is_language_sure = 1 WHERE record <= 30")
    english, every = read_lessons(folder, ["en"]), read_lessons(folder)
    assert (len(english.labels), english.foreign_labels, every.foreign_labels) == (12, 27, 0)
    assert english.unjudged == len(english.sample) == every.unjudged - 3


def test_what_a_tracked_need_collected_is_no_lesson(folder, tmp_path):
    with open_workspace(folder) as db:
        track_need(db, "anything", [], None)
        collect(
            db, tracked_needs(db)[0], [key for (key,) in db.execute("SELECT mention FROM mentions")]
        )
        assert db.execute("SELECT 1 FROM corrected WHERE subject = 'group'").fetchone()
    assert read_lessons(folder).moves is None
    with pytest.raises(InputError, match="nothing to learn from"):
        train_pack(folder, tmp_path / "pack", FROM_GENERAL)


@pytest.mark.parametrize(
    ("count", "more", "settings", "way"),
    [
        (1000, {"domain": "hotel"}, FROM_GENERAL, "refit"),
        (1001, {}, FROM_GENERAL, "adapters"),
        (40, {"domain": "boats"}, FROM_GENERAL, "adapters"),
        (6, {"domain": "boats"}, FROM_GENERAL, "refit"),
        (40, {}, TrainSettings(start_from="general", epochs=2), "adapters"),
        (40, {}, TrainSettings(start_from="paper"), "adapters"),  # it has no kinds
        (40, {}, TrainSettings(), "adapters"),
    ],
)
def test_adapters_are_trained_for_what_a_refit_cannot_learn(
    monkeypatch, count, more, settings, way
):
    monkeypatch.setattr(choosing, "refit_pack", lambda *_: "refit")
    monkeypatch.setattr(choosing, "_train_adapters", lambda *_: "adapters")
    rows = [{"text": f"text {n}", "kind": ("tip", "none")[n % 2], **more} for n in range(count)]
    assert train_pack(rows, "unused", settings) == way
