import numpy as np
import pytest
from scipy.optimize import approx_fprime

from suggestmine.encoder.embedder import unit_rows
from suggestmine.grouping.assignment import Candidate, Closeness, assign_groups
from suggestmine.suggestions.calibration import Calibration
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.examples import Example
from suggestmine.train.calibrating import carried_over
from suggestmine.train.refit import verdict_table
from suggestmine.train.refit.comparison import Comparison, Tally
from suggestmine.train.refit.fast_path import follow
from suggestmine.train.refit.features import Head
from suggestmine.train.refit.group_fitting import check_shift, fit_shift
from suggestmine.train.refit.kind_fitting import KindFitter
from suggestmine.train.refit.likelihood import label_loss
from suggestmine.workspace.lessons import Moves

ASKING, STATING = (
    Calibration(0.8, -1.0, 0.1, [(0.1, 0.4)]),
    Calibration(0.7, 0.3, 0.3, [(0.3, 0.5)]),
)
RULES = DecisionRules(["request", "tip", "problem"], [], [], False, ASKING, STATING, [1.0], [], 1.0)
PLAIN = DecisionRules([], [], [], False, ASKING, None, [])
CLOSENESS = Closeness(0.0, 0.55)


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("rules", [RULES, PLAIN])
def test_the_gradient_is_that_of_the_loss(rules, random):
    logits, allowed = random.normal(0, 2, (30, 4)), random.random((30, 4)) < 0.3
    allowed[np.arange(30), random.integers(4, size=30)] = True
    numeric = approx_fprime(
        logits.ravel(), lambda flat: label_loss(rules, flat.reshape(-1, 4), allowed, 0.2)[0]
    )
    np.testing.assert_allclose(
        label_loss(rules, logits, allowed, 0.2)[1].ravel(), numeric, atol=1e-4
    )


def test_cross_validation_gives_no_credit_for_labels_learnt_by_heart(random):
    features = random.normal(size=(60, 200)).astype(np.float32)
    head = Head(np.tile(features, (2, 1)), np.zeros((120, 4), np.float32))  # each text twice
    labels = [
        Example(f"text {n % 60}", frozenset({("none", "problem")[n % 2]})) for n in range(120)
    ]
    allowed, fitter = verdict_table.of_labels(RULES, labels), KindFitter(RULES, None, np.eye(200))

    def share_right(logits):
        return (verdict_table.of_verdicts(RULES, RULES.judge(logits)) & allowed).any(axis=1).mean()

    assert share_right(head.changed(fitter.fit(head, allowed))) == 1
    assert share_right(fitter.cross_validated(head, allowed, labels, 0)) < 0.7


def test_a_head_that_cannot_copy_the_change_answers_less(random):
    features, unrelated = random.normal(size=(2, 3000, 8)).astype(np.float32)
    logits, change = random.normal(0, 2, (3000, 4)), random.normal(0, 0.4, (8, 4))
    same = Head(features, logits)
    heads = {"student": Head(unrelated, logits), "heads.1": same, "heads.2": same}
    changes, rules = follow(RULES, heads, change)
    np.testing.assert_allclose(changes["heads.1"], change, atol=0.05)
    assert rules.exit_margins == [1.0]
    assert rules.student_margin is None or rules.student_margin > 2


@pytest.mark.parametrize(
    ("tally", "words"),
    [
        (Tally(150, 60, 30, 10), "That is better."),
        (Tally(150, 60, 12, 10), "not clearly better"),
        (Tally(150, 60, 0, 0), "no better"),
        (Tally(50, 48, 40, 0), "Too few of your labels agree"),
    ],
)
def test_only_a_clear_gain_on_labels_of_both_sorts_is_recommended(tally, words):
    comparison = Comparison({}, tally, None)
    assert words in comparison.as_markdown()
    assert comparison.is_better == (words == "That is better.")


def test_the_part_that_did_not_help_is_left_out():
    comparison = Comparison({}, Tally(150, 60, 5, 9), Tally(900, 80, 30, 2))
    assert comparison.keeps(comparison.groups) and not comparison.keeps(comparison.labels)
    assert comparison.conclusions()[0].endswith("This part stays as it was.")


def test_a_merge_and_a_split_carry_over_to_new_mentions_and_spare_the_rest(random):
    needs = np.eye(40)[:8]
    needs[3] = 0.8 * needs[2] + 0.6 * needs[3]  # near enough to be taken for it
    needs[1] = 0.5 * needs[0] + 0.87 * needs[1]
    which = np.repeat(np.arange(8), 15)

    def said():
        return unit_rows(needs[which] + random.normal(0, 0.06, (120, 40))).astype(np.float32)

    def groups(closeness):
        found = assign_groups([Candidate(f"{n:03}") for n in range(120)], said(), closeness)
        return np.unique(found, return_inverse=True)[1].tolist()

    before, now = (
        np.array(own)[which] for own in ([0, 1, 2, 2, 3, 4, 5, 6], [0, 0, 1, 2, 3, 4, 5, 6])
    )
    moves = Moves(said(), before.astype(str).tolist(), now.astype(str).tolist())
    assert groups(CLOSENESS) == before.tolist()
    assert groups(Closeness(0.0, 0.55, fit_shift(moves))) == now.tolist()
    assert check_shift(moves, Closeness(0.0, 0.7), 0).is_better


def test_a_calibration_that_is_carried_over_finds_what_it_found(random):
    old = random.normal(size=50)
    moved = carried_over(STATING, old, 2 * old + 3)
    np.testing.assert_allclose(moved.margin(2 * old + 3), STATING.margin(old))
