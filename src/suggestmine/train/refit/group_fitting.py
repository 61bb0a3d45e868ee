"""Learn from merges, splits and moves: each mention should move as its group's centre did.

Merged groups then draw together, and the parts of a split apart. The mentions of untouched groups
should stay where they are, which holds the map to what the needs model says.
"""

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import Floats
from suggestmine.grouping.assignment import Closeness, centre, sums_by_slot
from suggestmine.train.refit.comparison import Tally
from suggestmine.workspace.lessons import Moves

Rows = NDArray[np.bool_]

_RIDGE, _GAIN = 1.0, 1.0
_MOST_HOLDING = 1000  # untouched mentions count as so many at most
_FOLDS = 5


def fit_shift(moves: Moves, rows: Rows | None = None) -> Floats:
    """Ridge regression, on these rows or all."""
    rows = np.ones(len(moves.now), bool) if rows is None else rows
    vectors = moves.vectors[rows]
    before, now = (_centres(vectors, np.array(own)[rows]) for own in (moves.before, moves.now))
    is_still = ~(now - before).any(axis=1)
    weights = np.where(is_still, min(1, _MOST_HOLDING / max(1, is_still.sum())), 1)
    weighted = vectors.T * weights.astype(np.float32)
    moments = weighted @ vectors + _RIDGE * np.eye(vectors.shape[1], dtype=np.float32)
    return (_GAIN * np.linalg.solve(moments, weighted @ (now - before))).astype(np.float32)


def check_shift(moves: Moves, closeness: Closeness, seed: int) -> Tally:
    """Would each mention, if it were new, join the group that the user has it in?"""
    folds = np.random.default_rng(seed).permutation(len(moves.now)) % _FOLDS
    is_right = np.zeros(len(folds), bool)
    for rows in (folds == fold for fold in np.unique(folds)):
        learnt = Closeness(closeness.centring, closeness.floor, fit_shift(moves, ~rows))
        is_right[rows] = _joins_own_group(moves, learnt, rows)
    return Tally.of(_joins_own_group(moves, closeness, folds >= 0), is_right)


def _joins_own_group(moves: Moves, closeness: Closeness, rows: Rows) -> Rows:
    """One that is a group by itself should join none."""
    vectors = moves.vectors.copy()
    floor = centre(closeness, vectors)
    sums, sizes, slots = _totals(vectors, np.array(moves.now))
    nearness, own = vectors[rows] @ sums.T / sizes, slots[rows]
    place, others = (np.arange(len(own)), own), sizes[own] - 1
    without_itself = (nearness[place] * sizes[own] - 1) / np.maximum(others, 1)
    nearness[place] = np.where(others > 0, without_itself, floor)
    return (nearness.argmax(axis=1) == own) & (nearness[place] >= np.float32(floor))


def _centres(vectors: Floats, groups: NDArray[np.str_]) -> Floats:
    sums, sizes, slots = _totals(vectors, groups)
    return (sums / sizes[:, None])[slots]


def _totals(vectors: Floats, groups: NDArray[np.str_]) -> tuple[Floats, Floats, NDArray[np.intp]]:
    _, slots, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return sums_by_slot(vectors, slots), sizes.astype(np.float32), slots
