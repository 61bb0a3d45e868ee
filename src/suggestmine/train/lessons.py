"""What the multilingual model learns from: sentences labelled in part, and whole reviews."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from suggestmine.encoder.weights import Floats
from suggestmine.suggestions.kinds import KINDS

ANY_KIND = frozenset(KINDS)
_KINDS_BY_PRECEDENCE = ("request", "tip", "problem", "none")
_CROPPED_SHARE, _JOINED_SHARE, _LOWERED_SHARE, _UNSTOPPED_SHARE = 0.08, 0.25, 0.15, 0.25
_JOINED_CHARS = 130
_JOINS = (" ", " ", ", ")
_STOPS = ".!。！।"


class Target(NamedTuple):
    """A mention, and the vector that the English needs model gives to its meaning."""

    start: int
    end: int
    is_wish: bool
    vector: Floats


@dataclass(frozen=True)
class Lesson:
    text: str
    kinds: frozenset[str] = ANY_KIND  # those that its label allows
    targets: tuple[Target, ...] | None = None  # None: nobody marked its mentions
    domain: str | None = None
    context: str | None = None


class Review(NamedTuple):
    """Labelled as a whole: some sentence holds a wish, or none does."""

    sentences: tuple[str, ...]
    has_wish: bool
    has_fault: bool


def varied(lessons: Sequence[Lesson], random: np.random.Generator) -> list[Lesson]:
    """One provider's, in one language, as hurried people write: cut to a bare mention, run
    together, with no capital or no full stop."""
    result: list[Lesson] = []
    for lesson in (lessons[index] for index in random.permutation(len(lessons))):
        if lesson.targets and random.random() < _CROPPED_SHARE:
            result.append(
                _cropped(lesson.text, lesson.targets[random.integers(len(lesson.targets))])
            )
        if random.random() < _LOWERED_SHARE and len(lesson.text.lower()) == len(lesson.text):
            lesson = replace(lesson, text=lesson.text.lower())
        if random.random() < _UNSTOPPED_SHARE:
            lesson = _unstopped(lesson)
        if result and _can_join(result[-1], lesson) and random.random() < _JOINED_SHARE:
            lesson = _joined(_unstopped(result.pop()), _JOINS[random.integers(len(_JOINS))], lesson)
        result.append(lesson)
    return result


def _cropped(text: str, target: Target) -> Lesson:
    phrase = text[target.start : target.end]
    return Lesson(phrase, targets=(target._replace(start=0, end=len(phrase)),))


def _unstopped(lesson: Lesson) -> Lesson:
    kept = max((target.end for target in lesson.targets or ()), default=1)
    return replace(lesson, text=lesson.text[:kept] + lesson.text[kept:].rstrip(_STOPS))


def _can_join(*pair: Lesson) -> bool:
    is_whole = all(len(each.kinds) == 1 and each.targets is not None for each in pair)
    return is_whole and sum(len(each.text) for each in pair) < _JOINED_CHARS


def _joined(first: Lesson, join: str, second: Lesson) -> Lesson:
    shift = len(first.text) + len(join)
    moved = (t._replace(start=t.start + shift, end=t.end + shift) for t in second.targets or ())
    kind = min(first.kinds | second.kinds, key=_KINDS_BY_PRECEDENCE.index)
    text, targets = first.text + join + second.text, (*(first.targets or ()), *moved)
    return replace(first, text=text, kinds=frozenset({kind}), targets=targets)
