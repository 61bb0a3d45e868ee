"""Bring the student and the early heads in line with a refitted last head."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import Floats
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.train.refit.features import STUDENT, Head

_RIDGE = 30.0
_MARGIN_RISES = np.arange(0, 3.1, 0.25).tolist()
_COST = 0.01  # each may overrule the last head more often than it did, by this share of findings


def follow(
    rules: DecisionRules, heads: Mapping[str, Head], change: Floats
) -> tuple[dict[str, Floats], DecisionRules]:
    """Every head's change, given the last one's; and rules whose margins allow for what a head
    couldn't copy."""
    *early, last = heads
    old, new = heads[last].logits, heads[last].changed(change)
    changes, margins = {last: change}, {}
    exits = [name for name in early if name != STUDENT]
    given = {STUDENT: rules.student_margin, **dict(zip(exits, rules.exit_margins, strict=True))}
    for name in early:
        changes[name], unseen = _ridge(heads[name].features, new - old)
        if (margin := given[name]) is not None:
            certainty = rules.student_certainty if name == STUDENT else rules.certainty
            own = heads[name].logits
            allowed = _overruled(rules, certainty, own, old, margin)
            allowed += _COST * (rules.finding_margin(new) > 0).sum()
            raised = (margin + rise for rise in _MARGIN_RISES)
            safe = (
                m for m in raised if _overruled(rules, certainty, own + unseen, new, m) <= allowed
            )
            margins[name] = next(safe, None)
    return changes, replace(
        rules, student_margin=margins.get(STUDENT), exit_margins=list(map(margins.get, exits))
    )


def _ridge(features: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The weights, and each row's prediction by a fit that left it out."""
    precise = features.astype(float)
    ridge = _RIDGE * precise.var(axis=0).mean() * np.eye(precise.shape[1])
    solved = np.linalg.solve(precise.T @ precise + ridge, precise.T)
    weights, leverage = solved @ targets, np.vecdot(precise, solved.T)[:, None]
    unseen = (precise @ weights - leverage * targets) / (1 - leverage)
    return weights.astype(np.float32), unseen.astype(np.float32)


def _overruled(
    rules: DecisionRules,
    certainty: Callable[[Floats], NDArray[Any]],
    early: Floats,
    last: Floats,
    margin: float,
) -> float:
    """How many sentences stop early with another verdict than the last head's."""
    stops = certainty(early) >= margin
    one, other = (rules.judge(logits[stops]) for logits in (early, last))
    return np.sum((one.found != other.found) | (np.array(one.kinds) != np.array(other.kinds)))
