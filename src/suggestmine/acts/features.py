"""From observations to the feature matrices that each kind of emission model takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from suggestmine.acts.hmm import NO_CONTEXT, Ints
from suggestmine.acts.linear import Design
from suggestmine.acts.links import Role
from suggestmine.acts.ngrams import Rows, Vocabulary, count_ngrams
from suggestmine.acts.observations import Meaning, Observations
from suggestmine.encoder.weights import Floats

# A pack's weights fit one set of features only. The second adds a shortcut and a status model.
FEATURES_VERSIONS = (1, 2)

# Under one penalty for all weights, a block's scale says how far it is trusted.
_CONTEXT_SCALE, _CUE_SCALE, _ROLE_CUE_SCALE = 0.2, 0.15, 0.3
_PAIRING_SCALE = 10.0
_SMALLEST_SPREAD = 0.25  # keeps a rare feature from being blown up
_SIMILARITY_RANGE = 4.0  # brings cosines to the spread of the other features
_NGRAM_LIMIT, _PROJECTED_NGRAM_LIMIT = 30_000, 5_000
_PROJECTED_WIDTH = 24


class View(Enum):
    WEIGHTED = auto()  # standardised features, tf-idf and the encoder's vectors
    COUNTS = auto()  # features as present or absent, and n-gram counts
    PROJECTED = auto()  # standardised features and the n-grams' main directions: all dense


@dataclass(frozen=True)
class Features:
    """Learned from all training posts, labelled or not."""

    words: Vocabulary
    frames: Vocabulary
    centre: Floats
    spread: Floats
    projection: Floats | None = None

    @classmethod
    def fit(cls, seen: Observations, view: View) -> "Features":
        limit = _PROJECTED_NGRAM_LIMIT if view is View.PROJECTED else _NGRAM_LIMIT
        plain = _plain(seen)
        features = cls(
            Vocabulary.fit(seen.words, seen.threads, limit),
            Vocabulary.fit(seen.frames, seen.threads, limit),
            plain.mean(axis=0),
            np.maximum(plain.std(axis=0), _SMALLEST_SPREAD),
        )
        if view is View.PROJECTED:
            ngrams = features._tf_idf(seen.words, seen.frames)
            return replace(features, projection=_main_directions(ngrams, features._width))
        return features

    def design(self, seen: Observations, view: View = View.WEIGHTED) -> Design:
        standard = (_plain(seen) - self.centre) / self.spread
        if view is View.COUNTS:
            present = (standard > 0).astype(np.float32)
            return Design(present, self.words.counts(seen.words), len(self.words))
        ngrams = self._tf_idf(seen.words, seen.frames)
        if view is View.PROJECTED and self.projection is not None:
            points = np.hstack([standard, ngrams.times(self.projection)], dtype=np.float32)
            return Design(points, ngrams, self._width)
        context_width = standard.shape[1] - seen.cues.shape[1]
        blocks: list[Floats] = [standard[:, :context_width] * np.float32(_CONTEXT_SCALE)]
        blocks += self._cue_blocks(seen.cues, seen.forest.roles)
        start = end = sum(block.shape[1] for block in blocks)
        if seen.meaning:
            whole = seen.meaning.whole
            pairing = whole * whole[seen.first_posts] * _PAIRING_SCALE * _replies(seen)[:, None]
            blocks += [seen.meaning.first, whole, pairing]
            end += 2 * whole.shape[1]
        dense = np.hstack(blocks, dtype=np.float32)
        return Design(dense, ngrams, self._width, slice(standard.shape[1]), slice(start, end))

    def sentence_design(
        self, texts: Sequence[str], cues: Floats, roles: Ints, vectors: Floats | None
    ) -> Design:
        """Each sentence as if it were a whole post, in an average place in a thread."""
        blocks = [np.zeros((len(texts), len(self.centre) - cues.shape[1]), np.float32)]
        blocks += self._cue_blocks(cues, roles)
        if vectors is not None:
            blocks += [vectors, vectors, np.zeros_like(vectors)]
        ngrams = self._tf_idf(*count_ngrams(texts))
        return Design(np.hstack(blocks, dtype=np.float32), ngrams, self._width)

    @property
    def _width(self) -> int:
        return len(self.words) + len(self.frames)

    def _tf_idf(self, words: Rows, frames: Rows) -> Rows:
        return self.words.tf_idf(words).beside(self.frames.tf_idf(frames), len(self.words))

    def _cue_blocks(self, cues: Floats, roles: Ints) -> list[Floats]:
        """A phrase can mean one thing from the asker and another from a newcomer."""
        count = cues.shape[1]
        groups = ([Role.STARTER, Role.SELF], [Role.NEWCOMER])
        return [
            (cues - self.centre[-count:]) / self.spread[-count:] * _CUE_SCALE,
            *(cues * np.isin(roles, group)[:, None] * _ROLE_CUE_SCALE for group in groups),
        ]


def _plain(seen: Observations) -> Floats:
    similarities = [_similarities(seen, seen.meaning) * _SIMILARITY_RANGE] if seen.meaning else []
    return np.hstack([seen.structure, *similarities, seen.cues], dtype=np.float32)


def _replies(seen: Observations) -> Floats:
    return (seen.first_posts != np.arange(len(seen))).astype(np.float32)


def _similarities(seen: Observations, meaning: Meaning) -> Floats:
    """How near each reply is to the question, to what it responds to and to the other replies."""
    whole, first_posts, replies = meaning.whole, seen.first_posts, _replies(seen)

    def cosine(others: Floats) -> Floats:
        return np.einsum("nw,nw->n", whole, others)

    def to_posts(indices: Ints) -> Floats:
        return cosine(whole[indices]) * (indices != NO_CONTEXT)

    starts, thread = np.unique(first_posts, return_inverse=True)
    others = np.add.reduceat(whole * replies[:, None], starts)[thread] - whole * replies[:, None]
    to_question = to_posts(first_posts) * replies
    usual = np.add.reduceat(to_question, starts) / np.add.reduceat(replies, starts).clip(min=1)
    nearest_sentence = [
        (meaning.sentences[keys or [-1]] @ whole[first]).max()
        for keys, first in zip(meaning.keys, first_posts, strict=True)
    ]
    columns = [
        to_question,
        to_question - usual[thread],
        np.array(nearest_sentence),
        cosine(meaning.first[first_posts]),
        cosine(others) / (np.linalg.norm(others, axis=1) + 1e-3),
        to_posts(seen.forest.contexts),
        to_posts(seen.own_previous),
    ]
    return np.stack(columns, axis=1) * replies[:, None]


def _main_directions(ngrams: Rows, width: int) -> Floats:
    """A projection, by truncated SVD, under which each direction has about unit size."""
    from sklearn.utils.extmath import randomized_svd

    if not width:
        return np.zeros((0, 1), np.float32)
    _, sizes, directions = randomized_svd(
        ngrams.to_scipy(width), _PROJECTED_WIDTH, n_iter=3, random_state=0
    )
    return (directions.T / np.maximum(sizes / np.sqrt(len(ngrams)), 0.01)).astype(np.float32)
