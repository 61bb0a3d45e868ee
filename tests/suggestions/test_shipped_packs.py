"""What the default pack must get right. The sentences are model-written, and not trained on."""

import numpy as np
import pytest

from suggestmine import evaluate, predict
from suggestmine.reproduce import datasets
from suggestmine.reproduce.packs.general import general_data
from suggestmine.reproduce.packs.own_labels import Sources, labelled_sentences, written_sentences
from suggestmine.reproduce.packs.run_ons import run_ons
from suggestmine.suggestions.examples import Example, without
from suggestmine.text.normalise import comparison_key

CASES = [
    ("Could you let us filter the invoices by customer?", "request"),
    ("The waiting room could do with a water cooler.", "request"),
    ("they shuold realy open the pool earlier", "request"),
    ("Ask for a table on the terrace if the weather is good.", "tip"),
    ("Buy a spare battery before your trip.", "tip"),
    ("The fridge hummed so loudly that we had to unplug it.", "problem"),
    ("It freezes whenever I attach a photo.", "problem"),
    ("Highly recommend this place to everyone!", None),
    ("I wish we had booked a longer stay.", None),
    ("Absolutely dreadful experience.", None),
    ("The parcel should arrive on Thursday.", None),
    ("There was no noise from the street at all.", None),
    ("Changing rooms immaculate.", None),
    ("The drivers never seem impatient.", None),
    ("I tried the sync again and that has not worked at all.", "problem"),
]


@pytest.mark.parametrize(("text", "kind"), CASES)
def test_kinds(text, kind):
    (answer,) = predict(text)
    assert (answer.kind, answer.suggestion) == (kind, kind in ("request", "tip"))


def test_these_cases_were_not_trained_on():
    written = {comparison_key(e.text) for e in written_sentences()}
    texts = [text for text, _ in CASES]
    assert len(written) > 10_000 and not written & {comparison_key(text) for text in texts}


def test_a_surveys_question_decides_what_a_fragment_is():
    questions = ["What could we improve?", "What did you like most?"]
    assert [a.kind for a in predict(["The parking"] * 2, questions=questions)] == ["request", None]


@pytest.mark.parametrize("repeats", [1, 3, 7, 30])
def test_a_request_at_the_end_of_a_run_on_is_found(repeats):
    chatter = "the room was nice and the staff were friendly and we had a good time " * repeats
    assert predict(chatter + "you should really put a bench by the gate")[0].suggestion


@pytest.mark.parametrize("model", ["general", "paper", "paper-large"])
def test_domains(model):
    texts = ["The hotel should put a kettle in every room.", "Please add an API for webhooks."]
    assert [answer.domain for answer in predict(texts, model=model)] == ["hotel", "software"]


def test_every_label_finds_its_sentence_and_no_test_text_is_trained_on(shared):
    sources = Sources(shared / "data", shared / "exports")
    training, validation, tests = general_data(sources)
    skytrax = labelled_sentences(sources, "skytrax-test.tsv")
    assert len({example.family for example in skytrax}) == 250
    assert {example.text for example in skytrax} <= set(tests)
    ours = [e for e in (*training, *validation) if e.id not in ("reddit_advice", "f1000rd")]
    assert not {comparison_key(e.text) for e in ours} & set(map(comparison_key, tests))
    assert sum("/" in example.id for example in ours) > 8000


def test_the_fast_path_costs_at_most_a_hundredth_of_f1_on_unseen_text(shared):
    """ODSM's training files, with as many suggestions as others. `general` never saw them."""
    rows = without(datasets.odsm_training(shared / "data"), datasets.test_texts(shared / "data"))
    tests = []
    for domain in datasets.DOMAINS:
        asking = [row for row in rows if row.domain == domain and row.suggestion][:400]
        others = [row for row in rows if row.domain == domain and not row.suggestion]
        tests += [*asking, *others[:: len(others) // len(asking)]]

    def means(thorough):
        domains = evaluate(tests, thorough=thorough).domains.values()
        return np.mean([own.f1.value for own in domains])

    full, fast = means(True), means(False)
    assert full != fast and full - fast <= 0.01


def test_a_run_on_has_the_kind_of_its_one_finding():
    kinds = {"Add a lift.": "request", "It leaks.": "problem", "Nice.": "none", "We came.": "none"}
    made = run_ons([Example(text, frozenset({kind})) for text, kind in kinds.items()], 200)
    for example in made:
        found = [kinds[f"{part}."] for part in ("Add a lift", "It leaks") if part in example.text]
        assert found == ([] if example.kind == "none" else [example.kind])
    assert {example.kind for example in made} == set(kinds.values())
