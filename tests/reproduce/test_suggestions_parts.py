from collections import Counter
from random import Random

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score

from suggestmine.errors import InputError
from suggestmine.progress import QUIET
from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.suggestions import plan, published
from suggestmine.reproduce.suggestions.balancing import balanced
from suggestmine.reproduce.suggestions.cell_store import Answers, Outcome, Store
from suggestmine.reproduce.suggestions.corpus import Corpus, Task
from suggestmine.reproduce.suggestions.lmote import continue_openings
from suggestmine.reproduce.suggestions.measures import Measurer, estimate
from suggestmine.reproduce.suggestions.models.linear import fit_fasttext, fit_svm
from suggestmine.reproduce.suggestions.models.literal import fit_literal, sinusoidal_positions
from suggestmine.reproduce.suggestions.models.recurrent import fit_lstm
from suggestmine.reproduce.suggestions.models.smote import with_smote
from suggestmine.reproduce.suggestions.preprocessing import preprocess
from suggestmine.suggestions.calibration import Calibration
from suggestmine.suggestions.examples import Example
from suggestmine.text.normalise import comparison_key

TOPICS = {
    "hotel": ["soft pillows upstairs", "dry towels upstairs", "two lifts upstairs"],
    "software": ["app search filters", "app file exports", "app colour themes"],
}


def toy_examples(numbers):
    return [
        Example.yes_or_no(f"{opening} {thing} {number} and {ending}", yes, domain)
        for number in numbers
        for domain, things in TOPICS.items()
        for thing in things
        for yes, opening, ending in [
            (True, "please add", "please fix them"),
            (False, "we saw", "we liked them"),
            (False, "they had", "all was well"),
            (False, "i used", "that was all"),
        ]
    ]


def fit_flair(task):
    pytest.importorskip("flair", reason="flair needs an environment of its own")
    from suggestmine.reproduce.suggestions.models import characters

    return characters.fit_flair(task, [example.text for example in task.training])


@pytest.mark.parametrize(
    "fit",
    [
        fit_svm,
        fit_fasttext,
        fit_lstm,
        fit_flair,
        lambda task: fit_lstm(task, multitask=True),
        lambda task: fit_literal(task, QUIET, causal=True),
        lambda task: with_smote(fit_fasttext(task), task),
    ],
    ids=["svm", "fasttext", "lstm", "flair", "multitask", "literal", "smote"],
)
def test_each_model_learns_both_tiers_of_an_easy_task(fit):
    model = fit(Task(toy_examples(range(30)), toy_examples([30]), seed=0, quick=False))
    test = toy_examples([31])
    reading = model.read([example.text for example in test])
    assert (reading.odds > 0).tolist() == [example.suggestion for example in test]
    assert all(e.domain == d for e, d in zip(test, reading.domains, strict=True) if e.suggestion)


def test_preprocessing_steps_are_switches():
    text = "The beds were spatiuos, and comfortabel!"
    assert preprocess(text, ()) == text
    assert preprocess(text, plan.STEPS[:1]) == "the beds were spatiuos , and comfortabel !"
    assert preprocess(text, plan.STEPS[:2]).endswith("and comfortable !")
    assert preprocess("Beds were comfortabel", plan.STEPS) == "bed be comfortable"


def test_positions_follow_the_papers_formula():
    positions = sinusoidal_positions(10, 8)
    angle = 7 / 10000 ** (4 / 8)
    np.testing.assert_allclose(positions[7, 4:6], [np.sin(angle), np.cos(angle)], atol=1e-6)


def test_lmote_makes_only_new_texts_from_known_trigrams():
    texts = ["please add a dark theme", "you could add a search box"]
    made = continue_openings(texts, 50, Random(0))
    assert sorted(made) == ["please add a search box", "you could add a dark theme"]
    assert continue_openings(texts, -3, Random(0)) == []


def test_duplication_adds_as_many_as_discourse_markers_in_each_domain():
    training = toy_examples(range(5))
    new, copies = (
        balanced(training, how, 0)[len(training) :] for how in ("discourse", "duplicate")
    )
    assert new and not set(new) & set(training)
    assert set(copies) <= {example for example in training if example.suggestion}
    assert Counter(e.domain for e in copies) == Counter(e.domain for e in new)


def test_held_out_texts_stay_out_of_training_unless_the_row_keeps_leaks(shared):
    corpus = Corpus(shared / "data", quick=False)
    tests = set(map(comparison_key, corpus.test_texts))

    def keys(examples):
        return {comparison_key(example.text) for example in examples}

    clean = corpus.task(plan.Recipe("svm", "discourse", steps=()), "software", 0)
    assert not (keys(clean.training) | keys(clean.validation)) & tests
    assert not keys(clean.training) & keys(clean.validation)
    leaky = corpus.task(plan.Recipe("svm", steps=(), leaks=True), "software", 0)
    assert len(keys(leaky.training) & tests) > 500
    transfer = corpus.task(plan.Recipe("svm", steps=(), transfer=True), "software", 0)
    assert {e.domain for e in (*transfer.training, *transfer.validation)} == set(DOMAINS[:3])


def test_measures_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    truth = {name: np.arange(60) < 30 for name in DOMAINS}
    answers = {
        name: Answers(
            (random.normal(own * 2 - 1) * 1000).astype(int).tolist(),
            "".join(random.choice([str(DOMAINS.index(name))] * 5 + ["0", "-"], 60)),
            cut=-300,
            paper_cut=400,
        )
        for name, own in truth.items()
    }
    figures = Measurer(truth).figures([answers])
    gold = np.concatenate(list(truth.values()))
    odds = np.concatenate([own.odds for own in answers.values()])
    real = np.where(gold, np.repeat(list("0123"), 60), "none")
    tier_two = list("".join(own.domains for own in answers.values()))
    weights = np.repeat([published.TEST_SIZES[name] for name in DOMAINS], 30)

    def five_classes(said, average, weights=None):
        options = {"labels": ["none", *"0123"], "average": average, "sample_weight": weights}
        return f1_score(real, np.where(said, tier_two, "none"), **options)

    expected = {
        "own_f1": f1_score(gold, odds > 0),
        "calibrated_f1": f1_score(gold, odds >= -300),
        "own_paper_f1": f1_score(gold, odds > 0, sample_weight=weights),
        "own_weighted": five_classes(odds > 0, "weighted"),
        "own_macro": five_classes(odds > 0, "macro"),
        "calibrated_paper_weighted": five_classes(odds >= 400, "weighted", weights),
        "average_precision": average_precision_score(gold, odds),
    }
    assert {name: figures[name][0] for name in expected} == pytest.approx(expected, abs=1e-9)
    interval = estimate(figures["own_f1"])
    assert interval.low + 0.02 < interval.value < interval.high - 0.02


def test_seeds_that_disagree_widen_the_interval():
    measurer = Measurer({"hotel": [True] * 50 + [False] * 50})
    right, wrong = ({"hotel": Answers([n] * 50 + [-n] * 50, "0" * 100, 0, 0)} for n in (1, -1))
    found = estimate(measurer.figures([right, wrong])["own_f1"])
    assert (found.value, found.low, found.high) == (0.5, 0.0, 1.0)


def test_a_stored_cut_is_where_the_calibrated_score_meets_its_threshold():
    calibration = Calibration(1.7, -0.4, 0.3, [(0.05, 0.2), (0.5, 0.45)])
    cut = Answers.of("semeval-a", [0.0], ["other"], calibration).cut / 1000
    assert calibration.probability(cut, 0.1) == pytest.approx(calibration.threshold(0.1), abs=1e-3)


def test_the_cache_forgets_a_cell_whose_recipe_changed_and_names_a_broken_line(tmp_path):
    path, outcome = tmp_path / "scores.jsonl", Outcome({"hotel": Answers([5], "0", 1, 2)})
    cell = plan.Cell(plan.ROWS["svm"], "hotel", 0)
    Store(path).put(cell, outcome)
    assert Store(path).get(cell) == outcome
    changed = plan.Row("svm", "SVM", plan.Recipe("svm", "discourse"))
    assert Store(path).get(plan.Cell(changed, "hotel", 0)) is None
    path.write_text(path.read_text() + "<<<<<<< HEAD\n")
    with pytest.raises(InputError, match="line 2"):
        Store(path)


def test_patterns_pick_whole_parts_of_a_cells_name():
    names = ["svm/hotel/0", "svm/pooled/0", "svm-smote/pooled/0", "analysis"]
    assert plan.chosen(names, ["svm"]) == names[:2]
    assert plan.chosen(names, ["svm*/pooled", "analysis"]) == names[1:]
    with pytest.raises(InputError, match='"svn" matches nothing'):
        plan.chosen(names, ["svn"])
