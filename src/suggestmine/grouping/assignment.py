"""From mentions and their vectors to group ids: the one way in for `mine` and for `group`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from suggestmine.encoder.weights import Floats
from suggestmine.grouping.linkage import cluster

# A handful of mentions says little about what their set has in common. Less of their mean is taken
# away, which leaves them all more alike, so the floor is higher.
_UNSEEN_MENTIONS, _RISE_WITHOUT_CENTRING = 50, 0.1


@dataclass(frozen=True)
class Closeness:
    """When two groups are one need. A pack's are fitted on sets that it was not trained on."""

    centring: float  # the share of the set's mean vector that is taken from each
    floor: float  # the least mean similarity between two groups


class Candidate(NamedTuple):
    key: str
    is_tip: bool = False
    group: str | None = None  # if it has one already
    is_moved: bool = False  # there by the user's word


def assign_groups(
    candidates: Sequence[Candidate], vectors: Floats, closeness: Closeness
) -> list[str]:
    """A group id for each. Those in a group stay in it, and tips group among themselves.

    Rows are taken in the order of their keys, so the order that they came in doesn't matter.
    """
    groups: dict[int, str] = {}
    ordered = sorted(range(len(candidates)), key=lambda row: candidates[row].key)
    for is_tip in (False, True):
        if rows := [row for row in ordered if candidates[row].is_tip == is_tip]:
            found = _assign([candidates[row] for row in rows], vectors[rows], closeness)
            groups.update(zip(rows, found, strict=True))
    return [groups[row] for row in range(len(candidates))]


def _assign(candidates: list[Candidate], vectors: Floats, closeness: Closeness) -> list[str]:
    """`vectors` is overwritten. What the user moved into a group is a part of its own, which draws
    its like: in the whole group's mean it would vanish."""
    trust = len(vectors) / (len(vectors) + _UNSEEN_MENTIONS)
    vectors -= closeness.centring * trust * vectors.mean(axis=0)
    vectors /= np.sqrt(np.vecdot(vectors, vectors))[:, None]
    parts = sorted({(c.group, c.is_moved) for c in candidates if c.group})
    names, numbers = [group for group, _ in parts], {part: n for n, part in enumerate(parts)}
    slots = np.empty(len(candidates), np.intp)
    for row, (key, _, group, is_moved) in enumerate(candidates):
        slots[row] = numbers[group, is_moved] if group else len(names)
        names += [] if group else [f"g{key}"]
    sizes = np.bincount(slots).astype(np.float32)
    means = np.zeros((len(sizes), vectors.shape[1]), np.float32)
    np.add.at(means, slots, vectors)
    means /= sizes[:, None]
    floor = closeness.floor + _RISE_WITHOUT_CENTRING * (1 - trust)
    roots = cluster(means, floor, 0.0, sizes, len(parts))
    return [names[root] for root in roots[slots]]
