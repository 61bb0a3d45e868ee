"""Average-linkage clustering on a sparse neighbour graph.

The mean cosine between two clusters of unit vectors is the dot product of their mean vectors, so
a cluster needs only its mean and size. Clusters that are each other's nearest can all merge at
once without changing average linkage's result.
"""

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import Floats
from suggestmine.grouping.neighbours import Indices, close_pairs

_PAIRS_AT_ONCE = 256  # their vectors stay in the processor's cache
_MAX_PASSES = 6


def cluster(
    means: Floats, floor: float, cohesion: float = 0.0, sizes: Floats | None = None, fixed: int = 0
) -> Indices:
    """For each row, the first row of its cluster. `means` is overwritten.

    Two clusters merge if their mean similarity reaches `floor`, and `cohesion` times the
    similarity within them: that keeps two tight requests on one topic apart. The first `fixed`
    rows are groups that exist already; they take new members but never merge with one another.
    """
    forest = _Forest(means, floor, cohesion, sizes, fixed)
    alive = np.arange(len(means))
    # A large cluster's members hide other clusters from each other, so look again after merging.
    for _ in range(_MAX_PASSES):
        if len(alive) <= max(fixed, 1):
            break
        asking = np.arange(fixed, len(alive))
        near = close_pairs(means if len(alive) == len(means) else means[alive], asking, floor)
        forest.merge_along(alive[near])
        before, alive = len(alive), np.flatnonzero(forest.parents == np.arange(len(means)))
        if len(alive) == before:
            break
    roots = forest.parents
    while (roots != roots[roots]).any():
        roots = roots[roots]
    return roots


class _Forest:
    def __init__(
        self, means: Floats, floor: float, cohesion: float, sizes: Floats | None, fixed: int
    ) -> None:
        self._means, self._floor, self._cohesion, self._fixed = means, floor, cohesion, fixed
        self._sizes = np.ones(len(means), np.float32) if sizes is None else sizes.copy()
        self._within = self._similarity_within(slice(None))
        self.parents = np.arange(len(means))

    def merge_along(self, pairs: Indices) -> None:
        means, sizes = self._means, self._sizes
        pairs, similarity = self._mergeable(pairs)
        while len(pairs):
            keep, gone = pairs[_mutual_best(pairs, similarity, len(means))].T
            sizes[keep] += sizes[gone]
            means[keep] += (means[gone] - means[keep]) * (sizes[gone] / sizes[keep])[:, None]
            self._within[keep], self.parents[gone] = self._similarity_within(keep), keep
            changed = np.zeros(len(means), bool)
            changed[keep] = changed[gone] = True
            stale = changed[pairs[:, 0]] | changed[pairs[:, 1]]
            moved, moved_similarity = self._mergeable(self.parents[pairs[stale]])
            pairs = np.concatenate([pairs[~stale], moved])
            similarity = np.concatenate([similarity[~stale], moved_similarity])

    def _mergeable(self, pairs: Indices) -> tuple[Indices, Floats]:
        """The distinct pairs that may merge, lower row first, with their similarity."""
        means, low, high = self._means, np.minimum(*pairs.T), np.maximum(*pairs.T)
        codes = np.sort((low * len(means) + high)[(low != high) & (high >= self._fixed)])
        codes = codes[np.diff(codes, prepend=-1) > 0]  # `np.unique` hashes, which is slower
        pairs = np.column_stack(np.divmod(codes, len(means)))
        parts = np.split(pairs, range(_PAIRS_AT_ONCE, len(pairs), _PAIRS_AT_ONCE))
        between = np.concatenate([np.vecdot(means[p[:, 0]], means[p[:, 1]]) for p in parts])
        within = np.sqrt(self._within[pairs[:, 0]] * self._within[pairs[:, 1]])
        allowed = between >= np.maximum(self._floor, self._cohesion * within)
        return pairs[allowed], between[allowed]

    def _similarity_within(self, rows: Indices | slice) -> Floats:
        """The mean over pairs of members, and over one more pair at the floor for a start."""
        sizes, means = self._sizes[rows], self._means[rows]
        total = (sizes**2 * np.vecdot(means, means) - sizes) / 2
        return np.maximum((total + self._floor) / (sizes * (sizes - 1) / 2 + 1), 0)


def _mutual_best(pairs: Indices, similarity: Floats, count: int) -> NDArray[np.bool_]:
    """Ties go by a scrambled position, so that near-equal rows pair off in few rounds."""
    scrambled = np.arange(len(pairs)) * 2654435761 % 2**32
    merit = np.rint(similarity * 2**24).astype(np.int64) << 32 | scrambled
    best = np.full(count, np.iinfo(np.int64).min)
    for side in pairs.T:
        np.maximum.at(best, side, merit)
    return (best[pairs[:, 0]] == merit) & (best[pairs[:, 1]] == merit)
