"""The sentence that shows each act of a post, which also serves as the post's summary."""

from collections.abc import Mapping, Sequence

import numpy as np

from suggestmine.acts.excerpts import Sentence
from suggestmine.acts.hmm import Logs
from suggestmine.acts.labels import FEEDBACK, OUTCOMES, QUESTION, SOLUTION
from suggestmine.acts.observations import Observations
from suggestmine.acts.storage import Parameters
from suggestmine.encoder.weights import Floats
from suggestmine.text.sentences import Span

# All in the log odds of the act. The surest sentence, such as "Any ideas?" or "Try this:", often
# says nothing, so a question or solution must also be whole, early and on the thread's subject.
_FRAGMENT_COST, _LATENESS_COST, _RELEVANCE_GAIN = 4.0, 1.5, 8.0
_WHOLE_SENTENCE_WORDS = 8


def find_evidence(
    parameters: Parameters,
    seen: Observations,
    acts: Sequence[Sequence[str]],
    outcomes: Sequence[str | None],
) -> list[dict[str, Span]]:
    """Score each sentence as if it were a post. This runs the encoder on no further sentence."""
    sizes = [len(excerpt.sentences) for excerpt in seen.excerpts]
    owners, details = np.repeat(np.arange(len(seen)), sizes), parameters.details
    texts = [sentence.text for excerpt in seen.excerpts for sentence in excerpt.sentences]
    vectors = _sentence_vectors(seen)
    design = parameters.features.sentence_design(texts, seen.forest.roles[owners], vectors)
    merits = dict(zip(parameters.labels, details.presence.scores(design).T, strict=True))

    words = np.array([len(text.split()) for text in texts])
    places = np.concatenate([np.arange(size) for size in sizes])
    substance = _FRAGMENT_COST * np.minimum(words / _WHOLE_SENTENCE_WORDS, 1)
    substance -= _LATENESS_COST * np.log1p(places)
    if seen.meaning and vectors is not None:
        subjects = seen.meaning.whole[seen.first_posts[owners]]
        substance += _RELEVANCE_GAIN * np.einsum("sw,sw->s", vectors, subjects)
    for act in merits:
        if act != FEEDBACK:
            merits[act] += substance if act in (QUESTION, SOLUTION) else substance / 4
    if details.outcomes:
        reported = np.array([OUTCOMES.index(outcome) for outcome in outcomes])[owners]
        merits[FEEDBACK] += 2 * details.outcomes.scores(design)[np.arange(len(texts)), reported]

    starts = np.cumsum([0, *sizes]).tolist()
    return [
        _pick(excerpt.sentences, merits, start, own)
        for excerpt, start, own in zip(seen.excerpts, starts[:-1], acts, strict=True)
    ]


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
