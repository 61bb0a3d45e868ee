"""Score entries against a query, or against each other.

The encoder knows that "qubit positions" are "qubit locations", but not one error code from the
next; words know only that. So a score adds the cosine of two meanings to the cosine of two tf-idf
vectors. A few shared words are often chance, so they count for more the longer the query is. And an
entry that holds nearly all of the query, as when that is an error code, gains whatever its length.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import Floats
from suggestmine.retrieval.entries import Entry

LEAST_SCORE = 0.17  # of a hit
MAY_ANSWER, SAME_QUESTION = 0.55, 0.65  # closeness; docs/threads.md says what each one finds
_WORDS_WEIGHT = 0.3  # between two entries
_MOST_WORDS_WEIGHT, _WORDS_FOR_HALF = 0.5, 30  # in a search
_COVERAGE_WEIGHT, _COVERAGE_POWER = 0.5, 4
_PAIRS_AT_ONCE = 20_000


class Index:
    """At least one entry, in memory."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        from scipy import sparse

        self.vectors: Floats = np.array([entry.vector for entry in entries], np.float32)
        terms = np.concatenate([entry.terms for entry in entries])
        starts = np.cumsum([0, *(len(entry.terms) for entry in entries)])
        self._hashes, columns, holders = np.unique(
            terms["hash"], return_inverse=True, return_counts=True
        )
        self._rarity = self._rarity_of(holders)
        weights = _damped(terms["count"]) * self._rarity[columns]
        rows = np.repeat(np.arange(len(entries)), np.diff(starts))
        weights /= np.sqrt(np.bincount(rows, weights**2)).clip(1e-6)[rows]
        shape = (len(entries), len(self._hashes))
        # A reply's word is a stored zero: it is held, and adds nothing to a cosine.
        self._by_entry = sparse.csr_array((weights, columns, starts), shape)
        self._by_word = self._by_entry.tocsc()

    def scores(self, query: Entry) -> Floats:
        """For each entry; about 1 for the query itself, and near 0 for an unrelated text."""
        is_known = np.isin(query.terms["hash"], self._hashes)
        columns = np.searchsorted(self._hashes, query.terms["hash"][is_known])
        rarity = np.full(len(is_known), self._rarity_of(np.array(1)))
        rarity[is_known] = self._rarity[columns]
        weights = _damped(query.terms["count"]) * rarity
        weights = weights[is_known] / max(np.linalg.norm(weights), 1e-6)
        held = self._by_word[:, columns]
        cosines = held @ weights
        held.data[:] = 1
        coverage = held @ weights**2
        trust = _MOST_WORDS_WEIGHT * len(rarity) / (len(rarity) + _WORDS_FOR_HALF)
        mixed = _mixed(self.vectors @ query.vector, cosines, trust)
        return (mixed + _COVERAGE_WEIGHT * coverage**_COVERAGE_POWER) / (1 + _COVERAGE_WEIGHT)

    def closeness(self, pairs: NDArray[np.intp]) -> Floats:
        """For (pairs, 2) of entries: 1 where both ask in the same words."""
        parts = []
        for one, other in (p.T for p in np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)):
            meanings = np.einsum("ij,ij->i", self.vectors[one], self.vectors[other])
            cosines = (self._by_entry[one] * self._by_entry[other]).sum(1)
            parts.append(_mixed(meanings, cosines, _WORDS_WEIGHT))
        return np.concatenate(parts)

    def _rarity_of(self, holders: NDArray[np.intp]) -> Floats:
        return (1 + np.log((1 + len(self.vectors)) / (1 + holders))).astype(np.float32)


def _damped(counts: NDArray[np.uint8]) -> Floats:
    return np.log(np.maximum(counts, 1), dtype=np.float32) + np.sign(counts).astype(np.float32)


def _mixed(meanings: Floats, words: Floats, weight: float) -> Floats:
    return (1 - weight) * meanings + weight * words
