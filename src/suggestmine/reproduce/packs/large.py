"""The `paper-large` pack, trained in two steps so that the first can answer SemEval B."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sklearn.model_selection import StratifiedKFold, cross_val_predict

from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.suggestions.examples import Example
from suggestmine.text.normalise import comparison_key, short_hash
from suggestmine.train.oversampling import ngram_model
from suggestmine.train.settings import TrainSettings

WITHOUT_HOTELS = TrainSettings(
    encoder="FacebookAI/roberta-base", learning_rate=8e-5, epochs=2, prevalence=0.5
)
WITH_HOTELS = replace(WITHOUT_HOTELS, learning_rate=6e-5, epochs=2)
NOTES = """## Data and terms

Trained on the Open Domain Suggestion Mining data (Negi and colleagues) and SemEval-2019 Task 9's
training set, both labelled by those projects' people, and on our model-written sentences. Every
sentence of their test sets is left out. ODSM's hotel and electronics parts were released **for
academic research only** and SemEval's under **CC BY-NC-SA 4.0**; both terms hold for this pack.

It learnt for two epochs with no hotel data, and then as above with it.

## Where it fails

Its threshold assumes that half of all sentences are suggestions. On real reviews that finds too
much: pass `--prevalence 0.1`. It knows four domains, no kinds, and only English. It confuses
`hotel` with `travel`: only 100 real hotel suggestions were left to train on.
"""
# SemEval's rows already outnumber the rest, so no written sentence is about software.
_WRITTEN_DOMAINS = {"hotel": 1000, "travel": 1000, "electronics": 900, "restaurant": 400}
_PLAIN_BELOW, _ONE_PLAIN_IN = 0.25, 6
_TREEBANK_MARKS = {"-LRB-": "(", "-RRB-": ")", "`` ": '"', " ''": '"'}
_TOKEN_GAP = re.compile(r" +(?=[.,;:!?%)]+(?!\w)|n't\b|'(?:s|m|d|ll|re|ve)\b| )|(?<=[($]) +")


def as_typed(example: Example) -> Example:
    """ODSM's travel and electronics training files are tokenised, and the second is lower-cased.
    An encoder that sees spaces and case would tell the domains apart by that alone."""
    text = example.text
    for mark, typed in _TREEBANK_MARKS.items():
        text = text.replace(mark, typed)
    text = _TOKEN_GAP.sub("", text)
    if example.domain == "electronics" and _lot(example, "case") % 10:
        text = re.sub(r"^[a-z]|\bi\b", lambda match: match[0].upper(), text)
    return replace(example, text=text)


def large_data(
    labelled: Sequence[Example], written: Sequence[Example]
) -> tuple[list[Example], list[Example]]:
    """(the first step's examples, which hold no hotel text; the second step's)."""
    # Where ODSM and SemEval share a sentence, the later file's label stands.
    distinct = {comparison_key(e.text): e for e in (*_as_odsm(written), *map(as_typed, labelled))}
    first = _thinned([e for e in distinct.values() if e.domain != "hotel"])
    hotels = [e for e in _thinned(list(distinct.values())) if e.domain == "hotel"]
    return first, [*hotels, *first]


def _as_odsm(written: Sequence[Example]) -> list[Example]:
    """A sample of each domain, labelled yes or no. Answers to a question don't stand alone."""
    alone = [e for e in written if not str(e.id).startswith("survey-")]
    alone.sort(key=lambda example: _lot(example, "written"))
    return [
        Example.yes_or_no(example.text, example.suggestion, domain if domain in DOMAINS else None)
        for domain, count in _WRITTEN_DOMAINS.items()
        for example in [e for e in alone if e.domain == domain][:count]
    ]


def _thinned(examples: list[Example]) -> list[Example]:
    """Let a few of the others that n-grams already get right stand for them all."""
    texts, truth = [e.text for e in examples], [e.suggestion for e in examples]
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    scores = cross_val_predict(ngram_model(), texts, truth, cv=folds, method="predict_proba")[:, 1]
    kept = []
    for example, score in zip(examples, scores, strict=True):
        if example.suggestion or score >= _PLAIN_BELOW:
            kept.append(example)
        elif _lot(example, "plain") % _ONE_PLAIN_IN == 0:
            kept.append(replace(example, weight=_ONE_PLAIN_IN / 2))
    return kept


def _lot(example: Example, draw: str) -> int:
    return int(short_hash(draw, example.text), 16)
