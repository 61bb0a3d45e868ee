"""From mentions and their vectors to group ids: the one way in for `mine` and for `group`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.linkage import cluster
from suggestmine.grouping.neighbours import Indices

# A handful of mentions says little about what their set has in common. Less of their mean is taken
# away, which leaves them all more alike, so the floor is higher.
_UNSEEN_MENTIONS, _RISE_WITHOUT_CENTRING = 50, 0.1

# A near miss has to be plainly one of a group: nearer to its centre than members need be.
_RISE_FOR_NEAR_MISSES, _LEAST_TO_ADMIT = 0.08, 3
_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Closeness:
    """When two groups are one need. A pack's are fitted on sets that it was not trained on."""

    centring: float  # the share of the set's mean vector that is taken from each
    floor: float  # the least mean similarity between two groups
    # Learnt from a user's merges, splits and moves: a vector moves by its product with this.
    shift: Floats | None = field(default=None, compare=False)


class Candidate(NamedTuple):
    key: str
    is_tip: bool = False
    group: str | None = None  # if it has one already
    is_moved: bool = False  # there by the user's word


class Vectors(Protocol):
    """An array, or something smaller that makes one when asked."""

    def __getitem__(self, rows: list[int], /) -> Floats:
        """A copy of those rows."""


def assign_groups(
    candidates: Sequence[Candidate], vectors: Vectors, closeness: Closeness
) -> list[str]:
    """A group id for each. Those in a group stay in it, and tips group among themselves.

    Rows are taken in the order of their keys, so the order that they came in doesn't matter.
    """
    groups = [""] * len(candidates)
    ordered = sorted(range(len(candidates)), key=[c.key for c in candidates].__getitem__)
    for is_tip in (False, True):
        if rows := [row for row in ordered if candidates[row].is_tip == is_tip]:
            found = _assign([candidates[row] for row in rows], vectors[rows], closeness)
            for row, group in zip(rows, found, strict=True):
                groups[row] = group
    return groups


def admit(
    near_misses: Floats, groups: Sequence[str], vectors: Floats, closeness: Closeness
) -> list[str | None]:
    """For each near miss, the one among the mentions' `groups` that it plainly belongs to, if any.
    Both arrays are overwritten."""
    floor = centre(closeness, vectors, near_misses) + _RISE_FOR_NEAR_MISSES
    names, slots, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    is_large = sizes >= _LEAST_TO_ADMIT
    if not is_large.any():
        return [None] * len(near_misses)
    names, centres = names[is_large].tolist(), unit_rows(sums_by_slot(vectors, slots)[is_large])
    admitted: list[str | None] = []
    for start in range(0, len(near_misses), _ROWS_AT_ONCE):
        nearness = near_misses[start : start + _ROWS_AT_ONCE] @ centres.T
        best = zip(nearness.argmax(axis=1), nearness.max(axis=1) >= floor, strict=True)
        admitted += [names[slot] if is_near else None for slot, is_near in best]
    return admitted


def centre(closeness: Closeness, vectors: Floats, *others: Floats) -> float:
    """Take what `vectors` have in common from them and the others, in place. Returns the floor."""
    if closeness.shift is not None:
        for rows in (vectors, *others):
            rows[:] = unit_rows(rows + rows @ closeness.shift)
    trust = len(vectors) / (len(vectors) + _UNSEEN_MENTIONS)
    common = closeness.centring * trust * vectors.mean(axis=0)
    for rows in (vectors, *others):
        rows -= common
        rows /= np.sqrt(np.vecdot(rows, rows))[:, None]
    return closeness.floor + _RISE_WITHOUT_CENTRING * (1 - trust)


def sums_by_slot(vectors: Floats, slots: Indices) -> Floats:
    """The slots count from 0, with no gaps. `np.add.at` gives the same, several times slower."""
    rows, sizes = np.argsort(slots, kind="stable"), np.bincount(slots)
    starts = np.cumsum(sizes) - sizes
    sums = vectors[rows[starts]]
    for slot in np.flatnonzero(sizes > 1):
        sums[slot] = vectors[rows[starts[slot] : starts[slot] + sizes[slot]]].sum(axis=0)
    return sums


def _assign(candidates: list[Candidate], vectors: Floats, closeness: Closeness) -> list[str]:
    """`vectors` is overwritten. What the user moved into a group is a part of its own, which draws
    its like: in the whole group's mean it would vanish."""
    floor = centre(closeness, vectors)
    parts = sorted({(c.group, c.is_moved) for c in candidates if c.group})
    names, numbers = [group for group, _ in parts], {part: n for n, part in enumerate(parts)}
    slots = np.array([numbers[c.group, c.is_moved] if c.group else -1 for c in candidates])
    is_new = slots < 0
    slots[is_new] = len(parts) + np.arange(is_new.sum())
    names += [f"g{candidates[row].key}" for row in np.flatnonzero(is_new)]
    sizes = np.bincount(slots).astype(np.float32)
    means = sums_by_slot(vectors, slots)
    means /= sizes[:, None]
    del vectors  # the run's memory is at its peak here
    roots = cluster(means, floor, 0.0, sizes, len(parts))
    return [names[root] for root in roots[slots].tolist()]
