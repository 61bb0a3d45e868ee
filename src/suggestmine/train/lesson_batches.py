"""Lessons and reviews as batches of token windows, with their labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from suggestmine.encoder.tokens import Window, Windower
from suggestmine.grouping.spans import INSIDE, OUTSIDE, START
from suggestmine.train.lessons import Lesson, Review, Target
from suggestmine.train.needs_batches import UNTAGGED
from suggestmine.train.needs_network import ROW_TOKENS

_BATCH_TOKENS = 11 * ROW_TOKENS - 24  # what is left over in the last row is computed for nothing
_WIDENED_SHARE = 0.3


@dataclass
class LessonBatch:
    lessons: list[Lesson] = field(default_factory=list)
    windows: list[Window] = field(default_factory=list)  # one for each lesson
    tags: list[int] = field(default_factory=list)  # for the tokens of all windows
    targets: list[Target] = field(default_factory=list)  # counted in those tokens
    reviews: list[tuple[slice, Review]] = field(default_factory=list)  # with their lessons' places


def lesson_batches(
    items: Sequence[Lesson | Review], windower: Windower, random: np.random.Generator
) -> Iterator[LessonBatch]:
    """In a random order. Whatever has a sentence too long for a row is left out."""
    batch = LessonBatch()
    for item in (items[index] for index in random.permutation(len(items))):
        lessons = list(map(Lesson, item.sentences)) if isinstance(item, Review) else [item]
        windows = windower.windows([e.text for e in lessons], [e.context for e in lessons])
        if max(len(window.ids) for window in windows) > ROW_TOKENS:
            continue
        if batch.tags and len(batch.tags) + sum(len(w.ids) for w in windows) > _BATCH_TOKENS:
            yield batch
            batch = LessonBatch()
        if isinstance(item, Review):
            batch.reviews.append(
                (slice(len(batch.lessons), len(batch.lessons) + len(lessons)), item)
            )
        for lesson, window in zip(lessons, windows, strict=True):
            _add(batch, lesson, window, windower, random)
    yield batch


def _add(
    batch: LessonBatch,
    lesson: Lesson,
    window: Window,
    windower: Windower,
    random: np.random.Generator,
) -> None:
    count, first = window.context_start - 2, len(batch.tags) + 1
    tags = [UNTAGGED if lesson.targets is None else OUTSIDE] * count
    offsets = windower.offsets(lesson.text) if lesson.targets else []
    for target in lesson.targets or ():
        if tokens := [n for n, (a, b) in enumerate(offsets) if b > target.start and a < target.end]:
            tags[tokens[0] : tokens[-1] + 1] = [START] + [INSIDE] * (tokens[-1] - tokens[0])
            # The model's own spans will be a little off, too.
            left, right = random.integers(3, size=2) * (random.random() < _WIDENED_SHARE)
            start, end = max(0, tokens[0] - left), min(count, tokens[-1] + 1 + right)
            batch.targets.append(target._replace(start=first + start, end=first + end))
    batch.lessons.append(lesson)
    batch.windows.append(window)
    batch.tags += [UNTAGGED, *tags, *[UNTAGGED] * (len(window.ids) - count - 1)]
