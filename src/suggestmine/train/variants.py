"""An endless supply of sentences like some real ones, for a pack to answer and a student to copy.

They needn't be good English: the pack answers each one afresh.
"""

import re
from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from suggestmine.encoder.weights import Floats
from suggestmine.suggestions.examples import Asked

_WORD = re.compile(r"[A-Za-z]{3,}")
_JOINS = (", ", " ", " but ", ", but ", " and ", ", and ", " - ", ", so ", "... ", " because ")
# Of the sentences.
_JOINED, _GRAFTED, _CROPPED, _HURRIED, _MISSPELT, _UNASKED = 0.15, 0.25, 0.1, 0.15, 0.15, 0.3
# Of a sentence's words.
_REWORDED_SHARES, _TYPO_SHARE = (0.0, 0.15, 0.3, 0.6), 0.15
_MOST_HOPS, _MOST_GRAFTED_WORDS, _NEAR_WORDS, _WORDS_AT_ONCE = 3, 5, 30, 2000


class Variants:
    def __init__(self, seeds: Sequence[Asked], near: Mapping[str, Sequence[str]]) -> None:
        """`near` has, for each word that may be replaced, others of a related meaning."""
        self.seeds, self._near = seeds, near

    def real(self) -> list[Asked]:
        distinct = list(dict.fromkeys(self.seeds))
        return Random(0).sample(distinct, len(distinct))

    def draw(self, count: int, seed: int = 0) -> list[Asked]:
        random = Random(seed)
        return [self._one(random) for _ in range(count)]

    def _one(self, random: Random) -> Asked:
        text, asked = random.choice(self.seeds)
        for share, change in (
            (_JOINED, self._joined),
            (_GRAFTED, self._grafted),
            (_CROPPED, _cropped),
            (1, self._reworded),
            (_HURRIED, _hurried),
            (_MISSPELT, misspelt),
        ):
            if random.random() < share:
                text = change(text, random)
        return text, None if random.random() < _UNASKED else asked

    def _joined(self, text: str, random: Random) -> str:
        """So that the student finds a request wherever it comes."""
        return text.rstrip(".!") + random.choice(_JOINS) + random.choice(self.seeds)[0]

    def _grafted(self, text: str, random: Random) -> str:
        """A few words give way to another sentence's, so that it meets phrases in new frames."""
        own, other = text.split(), random.choice(self.seeds)[0].split()
        own[_few_of(own, random)] = other[_few_of(other, random)]
        return " ".join(own)

    def _reworded(self, text: str, random: Random) -> str:
        """The same frame around other words, so that it meets the whole vocabulary."""
        share = random.choice(_REWORDED_SHARES)

        def other(match: re.Match[str]) -> str:
            word = match[0].lower()
            if word not in self._near or random.random() >= share:
                return match[0]
            for _ in range(random.randint(1, _MOST_HOPS)):
                word = random.choice(self._near[word])
            return word

        return _WORD.sub(other, text)


def near_words(words: Sequence[str], vectors: Floats) -> dict[str, list[str]]:
    nearest = np.vstack(
        [
            np.sort(np.argpartition(-block @ vectors.T, _NEAR_WORDS)[:, :_NEAR_WORDS])
            for block in np.split(vectors, range(_WORDS_AT_ONCE, len(words), _WORDS_AT_ONCE))
        ]
    )
    return {word: [words[n] for n in row] for word, row in zip(words, nearest, strict=True)}


def _few_of(words: list[str], random: Random) -> slice:
    start = random.randrange(len(words) or 1)
    return slice(start, start + random.randint(1, _MOST_GRAFTED_WORDS))


def _cropped(text: str, random: Random) -> str:
    words = text.split()
    start, end = sorted(random.choices(range(len(words) + 1), k=2))
    return " ".join(words[start:end]) or text


def _hurried(text: str, random: Random) -> str:
    return text.replace(random.choice(",'"), "").rstrip(".")


def misspelt(text: str, random: Random, share: float = _TYPO_SHARE) -> str:
    def typed(match: re.Match[str]) -> str:
        word, at = match[0], random.randrange(1, len(match[0]) - 1)
        if random.random() >= share:
            return word
        pair = word[at : at + 2]
        slip = random.choice([pair[::-1], pair[0], pair[1], pair[0] + pair])
        return word[:at] + slip + word[at + 2 :]

    return _WORD.sub(typed, text)
