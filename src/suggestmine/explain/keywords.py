"""SAGE: each group's sparse deviations from the background's log word frequencies.

From Eisenstein, Ahmed and Xing (2011), "Sparse Additive Generative Models of Text". A group draws
its words from softmax(m + eta), where m holds the whole corpus's log frequencies and eta has a
Laplace prior. The paper approximates the best eta by variational EM; with one facet, as here, the
posterior's mode can be solved for directly.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from suggestmine.explain.vocabulary import Keyword, best_first, is_content_word, terms

__all__ = ["Keyword", "deviations", "distinctive_words"]

# The prior's rate: a word deviates only when its count is this far from the expected one.
SPARSITY = 1.0
_BISECTIONS = 50
_LOG_NORMALISER_LIMIT = 30.0


def distinctive_words(
    texts_by_value: Mapping[str, Iterable[str]], top: int
) -> dict[str, list[Keyword]]:
    """Up to `top` content words for each value, scored by their deviation in log frequency.

    A word counts once for each text, so that one text can't make a keyword by repeating it.
    """
    counts = {
        value: Counter(word for text in texts for word in set(terms(text)))
        for value, texts in texts_by_value.items()
    }
    corpus: Counter[str] = Counter()
    for own in counts.values():
        corpus.update(own)
    vocabulary = sorted(corpus)
    places = {word: place for place, word in enumerate(vocabulary)}
    background = np.array([corpus[word] for word in vocabulary]) / max(corpus.total(), 1)

    def keywords(own: Counter[str]) -> list[Keyword]:
        observed = np.zeros(len(vocabulary))
        observed[[places[word] for word in own]] = list(own.values())
        eta = deviations(observed, background)
        raised = {vocabulary[place]: float(eta[place]) for place in np.flatnonzero(eta > 0)}
        return best_first({w: score for w, score in raised.items() if is_content_word(w)}, top)

    return {value: keywords(own) if own else [] for value, own in counts.items()}


def deviations(
    counts: NDArray[np.float64], background: NDArray[np.float64], sparsity: float = SPARSITY
) -> NDArray[np.float64]:
    """The eta that maximises counts . log softmax(log background + eta) - sparsity * |eta|.

    Given the softmax's normaliser, each word's fitted count is its expected count, pulled to
    within `sparsity` of the observed one. The normaliser is the one at which the counts add up.
    """
    total = counts.sum()
    low, high = -_LOG_NORMALISER_LIMIT, _LOG_NORMALISER_LIMIT
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        expected = total * background * np.exp(-middle)
        fitted = np.clip(expected, counts - sparsity, counts + sparsity)
        low, high = (middle, high) if fitted.sum() > total else (low, middle)
    return np.log(fitted / expected)
