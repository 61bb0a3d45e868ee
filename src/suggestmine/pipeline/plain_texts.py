"""The stages on texts alone, with no workspace. Every text gets an answer: where no pack knows its
language, the chosen pack's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, tee

import numpy as np

from suggestmine.grouping.assignment import Candidate, assign_groups
from suggestmine.grouping.marking import NATURES, Marked, mark, nature_of
from suggestmine.pipeline.routing import Router
from suggestmine.suggestions.calibration import check_share
from suggestmine.suggestions.classifier import Judged, Prediction
from suggestmine.text.language import ENGLISH, UNDETERMINED, Language, identify_languages
from suggestmine.text.normalise import wording_of

_TEXTS_AT_ONCE = 4096


def predict_texts(
    router: Router,
    texts: Iterable[str],
    contexts: Iterable[str | None] | None,
    prevalence: float | None,
) -> Iterator[Prediction]:
    check_share("prevalence", prevalence)
    (remaining, ahead), asked = tee(texts), iter(contexts or ())
    each_language = router.each_language(ahead)
    while batch := list(islice(remaining, _TEXTS_AT_ONCE)):
        languages = list(islice(each_language, len(batch)))
        judged = _judged(router, batch, languages, [next(asked, None) for _ in batch], prevalence)
        raising = [
            [(sentence, language.code) for sentence, kind in own.findings if kind != "tip"]
            for own, language in zip(judged, languages, strict=True)
        ]
        distinct = sorted(set(chain(*raising)))
        marked = dict(zip(distinct, _marked(router, distinct), strict=True))
        for own, sentences, (code, _) in zip(judged, raising, languages, strict=True):
            held = {nature_of(m.wish) for sentence in sentences for m in marked[sentence]}
            natures = [nature for nature in NATURES if nature in held]
            language = None if code == UNDETERMINED else code
            yield replace(own.prediction, natures=natures, language=language)


def group_texts(router: Router, texts: Sequence[str]) -> list[str]:
    """All their mentions are grouped as `mine` would; a text goes with its strongest sentence."""
    if not texts:
        return []
    wordings = [wording_of(text) for text in texts]
    # Of texts that count as equal, the same one stands for them all, whatever their order.
    distinct = dict(sorted(zip(wordings, texts, strict=True)))
    languages = identify_languages(distinct.values())
    router.consider(Counter(languages))
    judged = _judged(router, list(distinct.values()), languages, [None] * len(distinct), None)
    said = {
        (code != ENGLISH, sentence, kind == "tip", code)
        for own, (code, _) in zip(judged, languages, strict=True)
        for sentence, kind in [(own.prediction.sentence, own.prediction.kind), *own.findings]
    }
    sentences = {
        wording_of(sentence): (sentence, is_tip, code)
        for _, sentence, is_tip, code in sorted(said, reverse=True)
    }
    marked = _marked(router, [(sentence, code) for sentence, _, code in sentences.values()])
    candidates = [
        Candidate(mention.key, is_tip)
        for own, (_, is_tip, _) in zip(marked, sentences.values(), strict=True)
        for mention in own
    ]
    vectors = np.array([mention.vector for own in marked for mention in own])
    found = assign_groups(candidates, vectors, router.needs.closeness)
    groups = {candidate.key: group for candidate, group in zip(candidates, found, strict=True)}
    main = {key: wording_of(j.prediction.sentence) for key, j in zip(distinct, judged, strict=True)}
    return [groups[main[wording]] for wording in wordings]


def _judged(
    router: Router,
    texts: Sequence[str],
    languages: Sequence[Language],
    contexts: Sequence[str | None],
    prevalence: float | None,
) -> list[Judged]:
    readers = [router.reader_of(language) or 0 for language in languages]
    judged: dict[int, Judged] = {}
    for place, classifier in enumerate(router.classifiers):
        rows = [row for row, reader in enumerate(readers) if reader == place]
        own, asked = [texts[row] for row in rows], [contexts[row] for row in rows]
        judged |= dict(
            zip(rows, chain(*classifier.judge_texts(own, asked, prevalence)), strict=True)
        )
    return [judged[row] for row in range(len(texts))]


def _marked(router: Router, sentences: Sequence[tuple[str, str]]) -> list[list[Marked]]:
    """Each sentence comes with its language."""
    models = [router.needs_for(language) for _, language in sentences]
    marked: dict[int, list[Marked]] = {}
    for model in set(models):
        rows = [row for row, own in enumerate(models) if own is model]
        marked |= dict(zip(rows, mark(model, [sentences[row][0] for row in rows]), strict=True))
    return [marked[row] for row in range(len(sentences))]
