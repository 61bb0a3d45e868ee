"""One provider's feedback with its needs marked: what the needs model learns from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from suggestmine.text.normalise import comparison_key


class Need(NamedTuple):
    nature: str
    theme: str
    title: str


class Mark(NamedTuple):
    start: int
    end: int
    need: str  # a key of its set's needs


@dataclass(frozen=True)
class MarkedSentence:
    text: str
    kind: str
    marks: tuple[Mark, ...]
    record: str = ""  # empty for a model-written sentence
    context: str | None = None


@dataclass(frozen=True)
class NeedSet:
    name: str
    needs: Mapping[str, Need]
    sentences: Sequence[MarkedSentence]


def sets_without(sets: Iterable[NeedSet], texts: Iterable[str]) -> list[NeedSet]:
    """Drop the sentences that recur among `texts`."""
    banned = set(map(comparison_key, texts))
    return [
        replace(own, sentences=[s for s in own.sentences if comparison_key(s.text) not in banned])
        for own in sets
    ]
