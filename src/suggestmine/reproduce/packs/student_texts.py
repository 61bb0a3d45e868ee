"""Text for the `general` pack to label for its student, all from sources that firms may use."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from tokenizers import Tokenizer

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.locating import DEFAULT_ENCODER, locate
from suggestmine.encoder.weights import read_weights
from suggestmine.readers import read
from suggestmine.reproduce.packs import public_labels
from suggestmine.reproduce.packs.own_labels import Sources
from suggestmine.reproduce.packs.run_ons import run_ons
from suggestmine.suggestions.examples import Asked, Example
from suggestmine.text.language import is_foreign
from suggestmine.text.normalise import comparison_key, word_spans
from suggestmine.text.sentences import split_sentences
from suggestmine.workspace.staging import context_of

# The most sentences to start with from each export.
_EXPORTS = {
    "nhs/text_data.csv": 2500,
    "nhs/v6framework_230831.csv": 2500,
    "surveygizmo/jupyter_ux_2015.csv": 2000,
    "clothing/reviews.csv": 1500,
    "stackexchange/history_meta": 3000,
    "stackexchange/french_meta": 1000,
    "stackexchange/quantum_computing": 1500,
}
_ADVICE, _PEER_REVIEWS, _REWORDED, _PAIRS, _RUN_ONS = 3000, 1000, 18_000, 5000, 3000
_SPARE_DRAWS = 2
_MAX_CHARS = 300
_REWORDED_SHARE, _NEAR_WORDS = 0.45, 30
_JOINS = (", ", " ", " but ", ", but ", " and ", ", and ", " - ", ", so ", "... ", " because ")


def student_texts(
    sources: Sources, apps: Sequence[str], training: Sequence[Example], held_out: Sequence[str]
) -> tuple[list[Asked], list[Asked]]:
    """Real sentences and variants of them: some to start with, and spare ones to choose from.

    None is in `held_out`, or made from one that is.
    """
    random, banned = Random(0), set(map(comparison_key, held_out))

    def usable(pairs: Sequence[Asked], most: int | None = None) -> list[Asked]:
        kept = [p for p in dict.fromkeys(pairs) if comparison_key(p[0]) not in banned]
        kept = [pair for pair in kept if len(pair[0]) <= _MAX_CHARS]
        return random.sample(kept, min(most or len(kept), len(kept)))

    reviews = [r.text for app in apps for r in public_labels.minibar_reviews(sources.data, app)]
    labelled = usable([(example.text, example.context) for example in training])
    real = [*labelled, *usable([(s, None) for text in reviews for s in split_sentences(text)])]
    exported = {name: list(_sentences(sources, name)) for name in _EXPORTS}
    for name, most in _EXPORTS.items():
        real += usable(exported[name], most)
    advice = public_labels.reddit_advice(sources.data, _ADVICE)
    real += [
        (e.text, None) for e in (*advice, *public_labels.peer_reviews(sources.data, _PEER_REVIEWS))
    ]
    real = usable(real)

    # The labelled sentences are richest in findings and in domains, so they are drawn more often.
    seeds, near = [*real, *labelled, *labelled], _near_words()

    def variants() -> list[Asked]:
        drawn = random.sample(seeds, _REWORDED)
        made = [(_reworded(text, near, random), asked) for text, asked in drawn]
        made += [_pair(seeds, random) for _ in range(_PAIRS)]
        return made + [(e.text, None) for e in run_ons(training, _RUN_ONS, random.getrandbits(32))]

    first = usable([*real, *variants()])
    spare = [pair for pairs in exported.values() for pair in pairs]
    spare += [pair for _ in range(_SPARE_DRAWS) for pair in variants()]
    taken = set(first)
    return first, usable([pair for pair in spare if pair not in taken])


def _sentences(sources: Sources, name: str) -> Iterator[Asked]:
    for record in read(sources.exports / name):
        for passage in record.passages:
            if not is_foreign(passage.text):
                asked = context_of(record, passage)
                for number, sentence in enumerate(split_sentences(passage.text)):
                    yield sentence, None if number % 2 else asked


def _near_words() -> dict[str, list[str]]:
    """For each whole word of the encoder's, those with the closest embeddings."""
    folder = locate(DEFAULT_ENCODER)
    vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    words = sorted(w for w in vocabulary if w.isascii() and w.isalpha() and len(w) > 2)
    vectors = unit_rows(
        read_weights(folder).tensors["words.weight"][[vocabulary[w] for w in words]]
    )
    nearest = [
        np.sort(np.argpartition(-block @ vectors.T, _NEAR_WORDS)[:, :_NEAR_WORDS])
        for block in np.array_split(vectors, 20)
    ]
    return {w: [words[n] for n in row] for w, row in zip(words, np.vstack(nearest), strict=True)}


def _reworded(text: str, near: dict[str, list[str]], random: Random) -> str:
    """The same frame around other words, so that the student meets the whole vocabulary."""
    for start, end in reversed(word_spans(text)):
        word = text[start:end].lower()
        if word in near and word not in ENGLISH_STOP_WORDS and random.random() < _REWORDED_SHARE:
            text = text[:start] + random.choice(near[random.choice(near[word])]) + text[end:]
    return text


def _pair(seeds: list[Asked], random: Random) -> Asked:
    """Two sentences as one, so that the student finds a request wherever it comes."""
    (first, asked), (second, _) = random.sample(seeds, 2)
    return first.rstrip(".!") + random.choice(_JOINS) + second, asked
