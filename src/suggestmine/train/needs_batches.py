"""Batches for the needs model. Each comes from one set, so that its wrong answers are near misses
and the provider's own words tell nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from suggestmine.encoder.tokens import Windower
from suggestmine.grouping.need_sets import Mark, MarkedSentence, NeedSet
from suggestmine.grouping.spans import INSIDE, OUTSIDE, START
from suggestmine.train.needs_network import ROW_TOKENS

UNTAGGED = -100  # cross_entropy's ignore_index
_SENTENCES, _WITH_NEED_FOR_ONE_WITHOUT = 48, 5
_JOINED_SHARE, _JOINED_TOKENS, _CROPPED_SHARE, _WIDENED_SHARE, _TITLED_SHARE = (
    0.3,
    44,
    0.15,
    0.3,
    0.6,
)
_JOINS = ("", "", "", "and", "and", ",", ",", "but", ".", "also", ", and")


class _Row(NamedTuple):
    ids: list[int]  # without the markers at its ends
    marks: list[Mark]  # in tokens


@dataclass
class NeedsBatch:
    """Its spans are mentions, then titles, then the names of themes."""

    texts: list[list[int]] = field(default_factory=list)
    tags: list[int] = field(default_factory=list)  # for the tokens of all texts
    spans: list[tuple[int, int]] = field(default_factory=list)
    wishes: list[float] = field(default_factory=list)  # of the mentions
    needs: list[str] = field(default_factory=list)  # of the mentions and titles
    themes: list[str] = field(default_factory=list)  # of all spans


class NeedsData:
    def __init__(self, sets: Sequence[NeedSet], windower: Windower) -> None:
        self._sets, self._windower = sets, windower
        self._opening, self._closing = windower.windows([""])[0].ids
        self._ids = cache(lambda text: windower.windows([text])[0].ids[1:-1][: ROW_TOKENS - 2])
        self._stops = {*self._ids(". !")}
        self._raising = [[r for s in own.sentences if (r := self._row(s)).marks] for own in sets]
        self._others = [[self._row(s) for s in own.sentences if s.kind == "none"] for own in sets]

    def __len__(self) -> int:
        """Batches in an epoch."""
        return sum(map(_count_batches, self._raising))

    def epoch(self, random: np.random.Generator) -> Iterator[NeedsBatch]:
        plan = [
            (number, part)
            for number, rows in enumerate(self._raising)
            for part in np.array_split(random.permutation(len(rows)), _count_batches(rows))
        ]
        for number, part in (plan[index] for index in random.permutation(len(plan))):
            others = self._others[number]
            chosen = random.permutation(len(others))[: len(part) // _WITH_NEED_FOR_ONE_WITHOUT]
            rows = [*(self._raising[number][row] for row in part), *(others[row] for row in chosen)]
            yield self._batch(self._sets[number], self._varied(rows, random), random)

    def _row(self, sentence: MarkedSentence) -> _Row:
        ids, marks = self._ids(sentence.text), []
        offsets = self._windower.offsets(sentence.text)[: len(ids)] if sentence.marks else []
        for start, end, need in sentence.marks:
            if tokens := [n for n, (a, b) in enumerate(offsets) if b > start and a < end]:
                marks.append(Mark(tokens[0], tokens[-1] + 1, need))
        return _Row(ids, marks)

    def _varied(self, rows: list[_Row], random: np.random.Generator) -> list[_Row]:
        """Some cut to a bare mention and some run together, as hurried people write."""
        varied: list[_Row] = []
        for row in (rows[index] for index in random.permutation(len(rows))):
            if row.marks and random.random() < _CROPPED_SHARE:
                start, end, need = row.marks[random.integers(len(row.marks))]
                row = _Row(row.ids[start:end], [Mark(0, end - start, need)])
            if varied and _can_join(varied[-1], row) and random.random() < _JOINED_SHARE:
                row = self._joined(varied.pop(), _JOINS[random.integers(len(_JOINS))], row)
            varied.append(row)
        return varied

    def _joined(self, first: _Row, join: str, second: _Row) -> _Row:
        head, kept = list(first.ids), max((mark.end for mark in first.marks), default=1)
        while len(head) > kept and head[-1] in self._stops:
            head.pop()
        head += self._ids(join)
        moved = [Mark(start + len(head), end + len(head), n) for start, end, n in second.marks]
        return _Row(head + second.ids, first.marks + moved)

    def _batch(self, own: NeedSet, rows: list[_Row], random: np.random.Generator) -> NeedsBatch:
        batch = NeedsBatch()

        def add(ids: list[int], tags: list[int], spans: list[tuple[int, int]]) -> None:
            offset = len(batch.tags) + 1
            batch.spans += [(offset + start, offset + end) for start, end in spans]
            batch.texts.append([self._opening, *ids, self._closing])
            batch.tags += [UNTAGGED, *tags, UNTAGGED]

        for ids, marks in rows:
            tags, spans = [OUTSIDE] * len(ids), []
            for start, end, need in marks:
                tags[start:end] = [START] + [INSIDE] * (end - start - 1)
                # The model's own spans will be a little off, too.
                left, right = random.integers(3, size=2) * (random.random() < _WIDENED_SHARE)
                spans.append((max(0, start - left), min(len(ids), end + right)))
                batch.needs.append(need)
            add(ids, tags, spans)
        batch.wishes = [float(own.needs[key].nature == "wish") for key in batch.needs]
        keys = sorted(set(batch.needs))
        # A lone mention has only its title to be drawn to.
        titled = [k for k in keys if batch.needs.count(k) == 1 or random.random() < _TITLED_SHARE]
        names = sorted({own.needs[key].theme for key in keys})
        for ids in map(self._ids, [*(own.needs[key].title for key in titled), *names]):
            add(ids, [UNTAGGED] * len(ids), [(0, len(ids))])
        batch.needs += titled
        batch.themes = [*(own.needs[key].theme for key in batch.needs), *names]
        return batch


def _count_batches(rows: list[_Row]) -> int:
    return max(1, round(len(rows) / _SENTENCES))


def _can_join(first: _Row, second: _Row) -> bool:
    shared = {mark.need for mark in first.marks} & {mark.need for mark in second.marks}
    return len(first.ids) + len(second.ids) < _JOINED_TOKENS and not shared
