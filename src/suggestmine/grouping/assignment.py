"""From requests and their vectors to group ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from suggestmine.encoder.embedder import Embedder, unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.linkage import cluster
from suggestmine.grouping.phrases import core_phrase, gist
from suggestmine.grouping.words import WORD_DIMENSIONS, word_vectors

# A sentence that asks for nothing still counts a little: it often names what the request is about.
_LEAST_WEIGHT = 0.02
# The floor is for this many requests, any two of which are about this similar.
_USUAL_COUNT, _USUAL_SIMILARITY = 100, 0.15
_MOST_FOR_TOPIC, _FOR_TENFOLD = 0.12, 0.04


@dataclass(frozen=True)
class Closeness:
    """When two groups are one request. docs/groups.md says how the defaults were chosen."""

    word_share: float = 0.4  # of the similarity, that comes from rare words in common
    floor: float = 0.275  # the least mean similarity between them
    cohesion: float = 0.6  # and the least share of the similarity within them


@dataclass(frozen=True)
class Request:
    wording: str
    phrases: Sequence[tuple[str, float]]  # each of its sentences' cores, with a weight
    group: str | None = None  # if it has one already

    @classmethod
    def of(cls, wording: str, sentences: Sequence[tuple[str, float]]) -> "Request":
        return cls(wording, [(core_phrase(text), w + _LEAST_WEIGHT) for text, w in sentences])


def request_vectors(embedder: Embedder, requests: Sequence[Request]) -> Floats:
    phrases = [phrase for request in requests for phrase in request.phrases]
    vectors = embedder.embed([gist(text) for text, _ in phrases])
    vectors *= np.array([[weight] for _, weight in phrases], np.float32)
    starts = np.cumsum([0, *(len(request.phrases) for request in requests[:-1])])
    return unit_rows(np.add.reduceat(vectors, starts))


def assign_groups(
    requests: Sequence[Request], vectors: Floats, closeness: Closeness | None = None
) -> list[str]:
    """A group id for each request, of distinct wordings; those in a group stay in it.

    Rows are taken in the order of their wordings, so the order that they came in doesn't matter.
    """
    closeness = closeness or Closeness()
    existing = {g: n for n, g in enumerate(sorted({r.group for r in requests if r.group}))}
    new = sorted((r.wording, n) for n, r in enumerate(requests) if not r.group)
    slots = np.array([existing.get(request.group or "", -1) for request in requests], np.intp)
    slots[[n for _, n in new]] = len(existing) + np.arange(len(new))
    sizes = np.bincount(slots).astype(np.float32)
    means = np.zeros((len(sizes), vectors.shape[1] + WORD_DIMENSIONS), np.float32)
    meaning, words = np.split(means, [vectors.shape[1]], axis=1)
    by_words = word_vectors([request.phrases for request in requests])
    for slot, vector, word_vector in zip(slots, vectors, by_words, strict=True):
        # With no telling words, the meaning is all there is to go by.
        share = closeness.word_share * bool(word_vector.any())
        meaning[slot] += vector * (1 - share) ** 0.5
        words[slot] += word_vector * share**0.5
    means /= sizes[:, None]
    floor = closeness.floor + _chance_similarity(means, sizes)
    roots = cluster(means, floor, closeness.cohesion, sizes, len(existing))
    names = [*existing, *(f"g{wording}" for wording, _ in new)]
    return [names[root] for root in roots[slots]]


def _chance_similarity(means: Floats, sizes: Floats) -> float:
    """What to add to the floor. Where all is about one thing, or there is much to choose from,
    unrelated requests come closer by chance."""
    count = float(sizes.sum())
    centre = sizes @ means / count
    one_topic = np.clip(centre @ centre - 1 / count - _USUAL_SIMILARITY, 0, _MOST_FOR_TOPIC)
    tenfolds = np.clip(np.log10(count / _USUAL_COUNT), 0, 2)
    return float(one_topic * count / (count + _USUAL_COUNT / 2) + _FOR_TENFOLD * tenfolds)
