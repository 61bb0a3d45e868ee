"""Fit a pack's calibration, thresholds and early exits on validation data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.metrics import Ranking, prevalence_weights
from suggestmine.suggestions.calibration import Calibration
from suggestmine.suggestions.decision import DecisionRules, domain_shares
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import suggestion_odds

_PREVALENCES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
_EXIT_MARGINS = np.arange(0.75, 5.1, 0.25)
# Each exit may cost this much average precision at even odds, and change this share of findings.
_EXIT_PRECISION_COST, _EXIT_CHANGES = 0.003, 0.03
_EXIT_DOMAIN_COST = 0.01  # and name the wrong domain for this share more of them
_EXIT_MIN_FINDINGS = 200  # fewer can't show so small a cost


def domain_weights(examples: Sequence[Example], prevalence: float) -> NDArray[Any]:
    """Weights under which each domain that has both classes has that prevalence."""
    truth = np.array([example.suggestion for example in examples])
    domains = np.array([example.domain or "" for example in examples])
    weights = prevalence_weights(truth, prevalence)
    for domain in set(domains):
        inside = domains == domain
        if 0 < truth[inside].mean() < 1:
            weights[inside] = prevalence_weights(truth[inside], prevalence)
    return weights


def fit_domain_shifts(
    logits: NDArray[Any], truth: NDArray[np.bool_], weights: NDArray[Any]
) -> list[float]:
    """What to add to each domain's log odds so that one threshold suits them all."""
    from sklearn.linear_model import LogisticRegression

    features = np.column_stack([suggestion_odds(logits), domain_shares(logits)])
    slope, *shifts = LogisticRegression(C=0.1).fit(features, truth, weights).coef_[0]
    return [float(shift / slope) for shift in shifts] if slope > 0 else []


def fit_calibration(
    odds: NDArray[Any], truth: NDArray[np.bool_], weights: NDArray[Any] | None = None
) -> Calibration:
    """Platt's method, with his softened targets so that a perfect ranking stays finite."""
    from sklearn.linear_model import LogisticRegression

    weights = np.ones(len(truth)) if weights is None else weights
    prevalence = round(float(weights @ truth / weights.sum()), 6)
    targets = np.where(truth, (truth.sum() + 1) / (truth.sum() + 2), 1 / ((~truth).sum() + 2))
    fitted = LogisticRegression(C=100).fit(
        np.tile(odds, 2)[:, None],
        np.repeat([True, False], len(odds)),
        np.concatenate([weights * targets, weights * (1 - targets)]),
    )
    slope, intercept = float(fitted.coef_[0, 0]), float(fitted.intercept_[0])
    if slope <= 0:  # a few unlucky rows must not turn the model upside down
        slope, intercept = 1.0, 0.0
    ranking, thresholds = Ranking(truth, odds), []
    for share in sorted({*_PREVALENCES, prevalence}):
        moved = weights * np.where(truth, share / prevalence, (1 - share) / (1 - prevalence))
        precision, recall = ranking.curve(moved)
        best_f1 = np.max(2 * precision * recall / np.maximum(precision + recall, 1e-12))
        # For calibrated scores the best threshold is half the best F1, and that is far steadier
        # than the score at which F1 happens to peak.
        thresholds.append((share, float(best_f1) / 2))
    return Calibration(slope, intercept, prevalence, thresholds)


def carried_over(calibration: Calibration, old: NDArray[Any], new: NDArray[Any]) -> Calibration:
    """For new weights that have too few labels of their own: the same sentences' `new` odds get
    the mean and spread of scores that their `old` ones had, so the threshold means what it did."""
    slope = calibration.slope * (float(old.std() / new.std()) if old.std() and new.std() else 1)
    moved = calibration.slope * float(old.mean()) - slope * float(new.mean())
    return replace(calibration, slope=slope, intercept=calibration.intercept + moved)


def with_exits(
    rules: DecisionRules, heads: NDArray[Any], examples: Sequence[Example]
) -> DecisionRules:
    """Give each early head the lowest margin that it can afford. `heads` is (heads, sentences,
    outputs), the last head last."""
    truth = np.array([example.suggestion for example in examples])
    full, weights = rules.judge(heads[-1]), prevalence_weights(truth, 0.5)
    precision = Ranking(truth, full.score).average_precision(weights)
    domains = np.array([example.domain for example in examples])

    def right_domains(logits: NDArray[Any]) -> int:
        named = np.array(rules.sentence_domains(logits, [1] * len(logits)))
        return int((named == domains)[full.found].sum())

    fewest_right = right_domains(heads[-1]) - _EXIT_DOMAIN_COST * full.found.sum()

    def is_affordable(head: NDArray[Any], margin: float) -> bool:
        stops = rules.certainty(head) >= margin
        logits = np.where(stops[:, None], head, heads[-1])
        early = rules.judge(logits)
        changed = (early.found != full.found) | (np.array(early.kinds) != np.array(full.kinds))
        cost = precision - Ranking(truth, early.score).average_precision(weights)
        return (
            changed.sum() <= _EXIT_CHANGES * full.found.sum()
            and cost <= _EXIT_PRECISION_COST
            and right_domains(logits) >= fewest_right
        )

    def lowest_margin(head: NDArray[Any]) -> float | None:
        # From the top down, so that a lucky dip in the cost is not taken for safety.
        safe = list(takewhile(partial(is_affordable, head), _EXIT_MARGINS[::-1].tolist()))
        return safe[-1] if safe and full.found.sum() >= _EXIT_MIN_FINDINGS else None

    return replace(rules, exit_margins=[lowest_margin(head) for head in heads[:-1]])
