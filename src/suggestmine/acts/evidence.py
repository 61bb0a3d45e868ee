"""The sentence that shows each act of a post, which also serves as the post's summary."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from suggestmine.acts.excerpts import Sentence
from suggestmine.acts.hmm import Ints, Logs
from suggestmine.acts.labels import FEEDBACK, OTHER, OUTCOMES, QUESTION, SOLUTION
from suggestmine.acts.linear import Design
from suggestmine.acts.observations import Observations
from suggestmine.acts.status_model import SENTENCES
from suggestmine.acts.storage import Parameters
from suggestmine.encoder.weights import Floats
from suggestmine.text.sentences import Span

SUMMARY_ACTS = (QUESTION, SOLUTION, FEEDBACK)  # the outputs of a learned head of sentences

# All in the log odds of the act. The surest sentence, such as "Any ideas?" or "Try this:", often
# says nothing, so a question or solution must also be whole, early and on the thread's subject.
_FRAGMENT_COST, _LATENESS_COST, _RELEVANCE_GAIN = 4.0, 1.5, 8.0
_WHOLE_SENTENCE_WORDS = 8
_MERIT_SCALE = 0.2  # brings those log odds to the spread of the other features


def find_evidence(
    parameters: Parameters,
    seen: Observations,
    acts: Sequence[Sequence[str]],
    outcomes: Sequence[str | None],
) -> list[dict[str, Span]]:
    """Score each sentence as if it were a post. This runs the encoder on no further sentence."""
    merits, design = weigh_sentences(parameters, seen, outcomes)
    if parameters.statuses:
        learned = parameters.statuses.heads[SENTENCES].scores(summary_design(design, seen, merits))
        merits |= dict(zip(SUMMARY_ACTS, learned.T, strict=True))
        # An announcement is summed up as a question is.
        merits[OTHER] = np.where(seen.opens[seen.owners], merits[QUESTION], merits[OTHER])
    starts = np.searchsorted(seen.owners, np.arange(len(seen))).tolist()
    return [
        _pick(excerpt.sentences, merits, start, own)
        for excerpt, start, own in zip(seen.excerpts, starts, acts, strict=True)
    ]


def weigh_sentences(
    parameters: Parameters, seen: Observations, outcomes: Sequence[str | None]
) -> tuple[dict[str, Logs], Design]:
    """Each sentence's merit for each act, from the acts alone, and the sentences' features."""
    owners, details, texts = seen.owners, parameters.details, _texts(seen)
    vectors = _sentence_vectors(seen)
    design = parameters.features.sentence_design(
        texts, seen.sentence_cues, seen.forest.roles[owners], vectors
    )
    merits = dict(zip(parameters.labels, details.presence.scores(design).T, strict=True))

    substance = _FRAGMENT_COST * np.minimum(_words(texts) / _WHOLE_SENTENCE_WORDS, 1)
    substance -= _LATENESS_COST * np.log1p(_places(seen))
    if seen.meaning and vectors is not None:
        subjects = seen.meaning.whole[seen.first_posts[owners]]
        substance += _RELEVANCE_GAIN * np.einsum("sw,sw->s", vectors, subjects)
    for act in merits:
        if act != FEEDBACK:
            merits[act] += substance if act in (QUESTION, SOLUTION) else substance / 4
    if details.outcomes:
        reported = np.array([OUTCOMES.index(outcome) for outcome in outcomes])[owners]
        merits[FEEDBACK] += 2 * details.outcomes.scores(design)[np.arange(len(texts)), reported]
    return merits, design


def summary_design(design: Design, seen: Observations, merits: Mapping[str, Logs]) -> Design:
    """The sentences' features, with their merits and their form, for a head that ranks them."""
    texts, places = _texts(seen), _places(seen)
    terms = [set(text.lower().split()) for text in texts]
    subjects = np.searchsorted(seen.owners, seen.first_posts)[seen.owners]
    columns = [
        *(merits[act] * _MERIT_SCALE for act in SUMMARY_ACTS),
        places == 0,
        np.log1p(places),
        np.log1p(_words(texts)),
        np.minimum(_words(texts) / _WHOLE_SENTENCE_WORDS, 1),
        [text.endswith(":") for text in texts],
        [text.endswith((".", "?", "!")) for text in texts],
        [sum(map(str.islower, text)) / max(len(text), 1) for text in texts],
        [
            np.log1p(sum(len(word) > 3 for word in own & terms[subject]))
            for own, subject in zip(terms, subjects, strict=True)
        ],
    ]
    extra = np.array(columns, np.float32).T
    return replace(design, dense=np.hstack([design.dense, extra]))


def _texts(seen: Observations) -> list[str]:
    return [sentence.text for excerpt in seen.excerpts for sentence in excerpt.sentences]


def _words(texts: Sequence[str]) -> Ints:
    return np.array([len(text.split()) for text in texts], np.int64)


def _places(seen: Observations) -> Ints:
    return np.arange(len(seen.owners)) - np.searchsorted(seen.owners, seen.owners)


def _sentence_vectors(seen: Observations) -> Floats | None:
    """Zeros for all but key sentences, so the others are judged by their words alone."""
    if seen.meaning is None:
        return None
    rows = []
    for excerpt, keys in zip(seen.excerpts, seen.meaning.keys, strict=True):
        encoded = dict(zip(excerpt.key, keys, strict=True))
        rows += [encoded.get(index, -1) for index in range(len(excerpt.sentences))]
    return seen.meaning.sentences[rows]


def _pick(
    sentences: Sequence[Sentence], merits: Mapping[str, Logs], start: int, acts: Sequence[str]
) -> dict[str, Span]:
    """Each act takes its best sentence among those still free."""
    spans = {start + place: s.span for place, s in enumerate(sentences) if s.span}
    picked: dict[str, Span] = {}
    for act in acts if spans else ():
        free = [index for index, span in spans.items() if span not in picked.values()] or [*spans]
        # A given label may be one that the pack has never seen.
        picked[act] = spans[max(free, key=merits[act].__getitem__) if act in merits else free[0]]
    return picked
