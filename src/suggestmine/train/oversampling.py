"""Discourse-marker oversampling: new suggestions from the clauses of known ones."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from suggestmine.suggestions.examples import Example
from suggestmine.text.normalise import comparison_key

MARKERS = ("and", "but", "because")
Judge = Callable[[Sequence[str]], Sequence[bool]]  # which of these texts are suggestions?

_CLAUSE_EDGES = " \t\r\n,;:-–"
_SENTENCE_END = ".!? "


@dataclass(frozen=True)
class NewText:
    text: str
    parent: Example
    operation: str  # "swap", "crop_head" or "crop_tail"
    marker: str

    def as_example(self) -> Example:
        family = self.parent.family or comparison_key(self.parent.text)
        return replace(self.parent, text=self.text, id=None, family=family)


def oversample(
    examples: Sequence[Example],
    judge: Judge,
    *,
    markers: Sequence[str] = MARKERS,
    swap: bool = True,
    crop: bool = True,
    prune_swaps: bool = False,
) -> list[NewText]:
    """Expand the gold suggestions that `judge` agrees with; keep the crops that it accepts.

    The paper's algorithm keeps every swap and its prose prunes them too: `prune_swaps` chooses.
    """
    gold = [example for example in examples if example.suggestion]
    parents = [e for e, agreed in zip(gold, _ask(judge, gold), strict=True) if agreed]
    candidates = [
        new
        for parent in parents
        for marker in markers
        for new in _variants(parent, marker)
        if (swap if new.operation == "swap" else crop)
    ]
    seen = {comparison_key(example.text) for example in examples}
    kept = []
    for new, accepted in zip(candidates, _ask(judge, candidates), strict=True):
        key = comparison_key(new.text)
        if key not in seen and (accepted or (new.operation == "swap" and not prune_swaps)):
            seen.add(key)
            kept.append(new)
    return kept


def ngram_judge(examples: Sequence[Example]) -> Judge:
    """The default baseline classifier."""
    model = ngram_model().fit([e.text for e in examples], [e.suggestion for e in examples])
    return lambda texts: model.predict(texts).tolist()


def ngram_model() -> Any:
    """Logistic regression on word n-grams, not yet fitted."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    return make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", sublinear_tf=True),
        LogisticRegression(C=4, class_weight="balanced", solver="liblinear", random_state=0),
    )


def _ask(judge: Judge, items: Sequence[Example | NewText]) -> Sequence[bool]:
    return judge([item.text for item in items]) if items else []


def _variants(parent: Example, marker: str) -> Iterator[NewText]:
    """Split at the marker's first use that has words on both sides."""
    pattern = rf"(?<![\w-]){re.escape(marker)}(?![\w-])"
    for match in re.finditer(pattern, parent.text, re.IGNORECASE):
        head = parent.text[: match.start()].strip(_CLAUSE_EDGES)
        tail = parent.text[match.end() :].strip(_CLAUSE_EDGES)
        if comparison_key(head) and comparison_key(tail):
            # The full stop stays at the end, or it would mark every new text as a suggestion.
            clause = tail.rstrip(_SENTENCE_END)
            stop, head = tail[len(clause) :], head.rstrip(_SENTENCE_END)
            yield NewText(f"{clause} {marker} {head}{stop}", parent, "swap", marker)
            yield NewText(head + stop, parent, "crop_head", marker)
            yield NewText(tail, parent, "crop_tail", marker)
            return
