"""The stages on texts alone, with no workspace."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from suggestmine.grouping.assignment import Candidate, assign_groups
from suggestmine.grouping.marking import NATURES, mark, nature_of
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.suggestions.classifier import Classifier, Prediction
from suggestmine.text.normalise import wording_of


def predict_texts(
    classifier: Classifier,
    needs: NeedsModel,
    texts: Iterable[str],
    contexts: Iterable[str | None] | None,
    prevalence: float | None,
) -> Iterator[Prediction]:
    for batch in classifier.judge_texts(texts, contexts, prevalence):
        raising = [[s for s, kind in judged.findings if kind != "tip"] for judged in batch]
        distinct = list(set(chain(*raising)))
        mentions = dict(zip(distinct, needs.mentions(distinct) if distinct else [], strict=True))
        for judged, sentences in zip(batch, raising, strict=True):
            held = {nature_of(m.wish) for sentence in sentences for m in mentions[sentence]}
            yield replace(judged.prediction, natures=[n for n in NATURES if n in held])


def group_texts(classifier: Classifier, needs: NeedsModel, texts: Sequence[str]) -> list[str]:
    """All their mentions are grouped as `mine` would; a text goes with its strongest sentence."""
    wordings = [wording_of(text) for text in texts]
    # Of texts that count as equal, the same one stands for them all, whatever their order.
    distinct = dict(sorted(zip(wordings, texts, strict=True)))
    judged = list(chain(*classifier.judge_texts(distinct.values())))
    if not judged:
        return []
    said = {(j.prediction.sentence, j.prediction.kind == "tip") for j in judged}
    said |= {(sentence, kind == "tip") for j in judged for sentence, kind in j.findings}
    sentences = {
        wording_of(sentence): (sentence, is_tip) for sentence, is_tip in sorted(said, reverse=True)
    }
    marked = mark(needs, [sentence for sentence, _ in sentences.values()])
    candidates = [
        Candidate(mention.key, is_tip)
        for own, (_, is_tip) in zip(marked, sentences.values(), strict=True)
        for mention in own
    ]
    vectors = np.array([mention.vector for own in marked for mention in own])
    found = assign_groups(candidates, vectors, needs.closeness)
    groups = {candidate.key: group for candidate, group in zip(candidates, found, strict=True)}
    main = {key: wording_of(j.prediction.sentence) for key, j in zip(distinct, judged, strict=True)}
    return [groups[main[wording]] for wording in wordings]
