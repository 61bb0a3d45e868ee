"""Each vector's nearest neighbours, with no all-pairs matrix."""

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import Floats

Indices = NDArray[np.intp]

NEIGHBOURS = 12
EXACT_UP_TO = 8000
_CELL_SIZE, _PROBES, _REFINEMENTS = 500, 6, 3
_STRIPES = 128
_BLOCK_CELLS = 2_000_000  # similarities held at once


def close_pairs(vectors: Floats, asking: Indices, floor: float) -> Indices:
    """(pairs, 2): each asking row with its nearest others whose dot product reaches `floor`."""
    everyone = np.arange(len(vectors))
    if len(asking) * len(vectors) <= EXACT_UP_TO**2:
        return _nearest(vectors, asking, everyone, floor, NEIGHBOURS)
    # Too many to compare all: look only in the few cells, of many, nearest to each row.
    centres = _centres(vectors)
    cells = _top_columns(vectors, everyone, centres, _PROBES)
    home, probed = cells[:, 0], cells[asking]
    found = []
    for cell in np.unique(home):
        members = np.flatnonzero(home == cell)
        found.append(_nearest(vectors, asking[probed[:, 0] == cell], members, floor, NEIGHBOURS))
        visitors = asking[(probed[:, 1:] == cell).any(axis=1)]
        found.append(_nearest(vectors, visitors, members, floor, 2))
    return np.concatenate(found)


def _nearest(vectors: Floats, asking: Indices, among: Indices, floor: float, most: int) -> Indices:
    """`among` ascends."""
    candidates = vectors if len(among) == len(vectors) else vectors[among]
    most = min(most, len(among))
    pairs = [np.empty((0, 2), np.intp)]
    for rows in _blocks(asking, len(among)):
        similarity = vectors[rows] @ candidates.T
        own = np.minimum(np.searchsorted(among, rows), len(among) - 1)
        is_among = among[own] == rows
        similarity[is_among, own[is_among]] = -np.inf
        row, column = _largest(similarity, floor, most)
        pairs.append(np.column_stack([rows[row], among[column]]))
    return np.concatenate(pairs)


def _largest(values: Floats, floor: float, most: int) -> tuple[Indices, Indices]:
    """The places of each row's `most` largest values that reach the floor."""
    width = values.shape[1]
    # Each of a few stripes of columns has a largest value, so `most` values reach the `most`th of
    # those. Hardly more do, and only they need sorting.
    if width >= _STRIPES:
        stripes = values[:, : width - width % _STRIPES].reshape(len(values), -1, _STRIPES)
        least = np.partition(stripes.max(axis=1), -most, axis=1)[:, -most, None]
        is_chosen = values >= np.maximum(least, floor)
    else:
        is_chosen = values >= floor
    places = np.flatnonzero(is_chosen)
    if len(places) > _STRIPES * len(values):  # many are equal
        best = np.argpartition(values, -most, axis=1)[:, -most:]
        rows, ranks = np.nonzero(np.take_along_axis(is_chosen, best, axis=1))
        return rows, best[rows, ranks]
    rows, columns = np.divmod(places, width)
    order = np.lexsort((-values[rows, columns], rows))
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < most]
    return rows[kept], columns[kept]


def _centres(vectors: Floats) -> Floats:
    """A few rounds of spherical k-means, on a sample."""
    random = np.random.default_rng(0)
    count = max(_PROBES, len(vectors) // _CELL_SIZE)
    sample = random.permutation(len(vectors))[: count * 60]
    centres = vectors[sample[:count]]
    for _ in range(_REFINEMENTS):
        nearest = _top_columns(vectors, sample, centres, 1)[:, 0]
        np.add.at(centres, nearest, vectors[sample])
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-12)
    return centres


def _top_columns(vectors: Floats, rows: Indices, centres: Floats, count: int) -> Indices:
    ranked = (np.argsort(-vectors[block] @ centres.T) for block in _blocks(rows, len(centres)))
    return np.concatenate([order[:, :count].copy() for order in ranked])


def _blocks(rows: Indices, columns: int) -> list[Indices]:
    size = max(1, _BLOCK_CELLS // max(columns, 400))
    return [rows[start : start + size] for start in range(0, len(rows), size)]
