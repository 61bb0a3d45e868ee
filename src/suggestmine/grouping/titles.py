"""A group's title: a member's own phrase, or one of the pack's stock titles that fits it.

A stock title reads better, but may be about something that nobody here said. So besides its
nearness to the group's centre, a title is judged by its words. Each has a learned price for
standing in a title though the members don't use it: labellers often add "fix", and "wifi" never.
The weights of these measures are fitted on judged titles.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from operator import mul
from typing import NamedTuple

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.text.normalise import TITLE_WORDS, clipped, stems

_MIN_MEMBERS_FOR_STOCK, _NEAREST_STOCK, _NEAREST_PHRASES = 3, 25, 40
_SAID_BY_SHARE = 0.15  # of the members; fewer make a word only partly paid for
_KEY_WORDS = 3
_GROUPS_AT_ONCE = 250
_stock_stems = cache(stems)


class Title(NamedTuple):
    text: str
    is_quote: bool


class Member(NamedTuple):
    phrase: str
    sureness: float
    people: int


@dataclass(frozen=True)
class StockTitles:
    texts: Sequence[str]
    vectors: Floats
    prices: Mapping[str, float]  # by stem, from 0 to 1; an unknown word costs 1
    weights: Sequence[float]  # of the measures


class Voices(NamedTuple):
    """A group, as far as its title goes."""

    members: Sequence[Member]
    vectors: Floats
    only_quotes: bool


def titles_of(groups: Iterable[Voices], stock: StockTitles) -> Iterator[Title]:
    def merit(option: tuple[Title, list[float]]) -> tuple[float, Title]:
        return sum(map(mul, option[1], stock.weights)), option[0]

    remaining = iter(groups)
    while page := list(islice(remaining, _GROUPS_AT_ONCE)):
        options = _options([group for group in page if len(group.members) > 1], stock)
        for (first, *others), _, _ in page:
            if others:
                yield max(next(options).items(), key=merit)[0]
            else:
                yield Title(clipped(first.phrase), True)


def title_options(
    members: Sequence[Member], vectors: Floats, stock: StockTitles, *, only_quotes: bool = False
) -> dict[Title, list[float]]:
    """Each with its measures."""
    return next(_options([Voices(members, vectors, only_quotes)], stock))


def _options(groups: Sequence[Voices], stock: StockTitles) -> Iterator[dict[Title, list[float]]]:
    sums = [np.sqrt([m.people for m in g.members], dtype=np.float32) @ g.vectors for g in groups]
    centres = unit_rows(np.array(sums))
    takes_stock = [not g.only_quotes and len(g.members) >= _MIN_MEMBERS_FOR_STOCK for g in groups]
    to_stock = iter(centres[takes_stock] @ stock.vectors.T)
    for (members, vectors, _), centre, has_stock in zip(groups, centres, takes_stock, strict=True):
        said = [stems(member.phrase) for member in members]
        usage, options = _Usage(said, stock.prices), {}
        nearest = _nearest(vectors @ centre, _NEAREST_PHRASES)
        for row, nearness in nearest:
            phrase, sureness, _ = members[row]
            length = len(phrase.split())
            own = [nearness - nearest[0][1], *usage.measures(said[row], is_quote=True), sureness]
            own += [length == 1, length == 2, length > TITLE_WORDS, min(length, TITLE_WORDS) / 10]
            options[Title(clipped(phrase), True)] = [*own, *[0.0] * 5]
        for row, nearness in _nearest(next(to_stock), _NEAREST_STOCK) if has_stock else ():
            measures = usage.measures(_stock_stems(text := stock.texts[row]), is_quote=False)
            options[Title(text, False)] = [*[0.0] * len(own), nearness, *measures, 1.0]
        yield options


def _nearest(nearness: Floats, count: int) -> list[tuple[int, float]]:
    """Rows with their nearness, the nearest first."""
    least = np.partition(nearness, -count)[-count] if len(nearness) > count else -np.inf
    rows = np.flatnonzero(nearness >= least)
    rows = rows[np.argsort(-nearness[rows], kind="stable")[:count]]
    return list(zip(rows.tolist(), nearness[rows].tolist(), strict=True))


class _Usage:
    """How many of a group's members use each word."""

    def __init__(self, said: Sequence[Collection[str]], prices: Mapping[str, float]) -> None:
        self._users = Counter(chain.from_iterable(said))
        self._enough, self._prices = max(1.5, _SAID_BY_SHARE * len(said)), prices
        shared = ((stem, users) for stem, users in self._users.items() if users > 1)
        self._worth = {stem: (users - 1) * prices.get(stem, 1) ** 2 for stem, users in shared}
        self._key_worth = sum(sorted(self._worth.values())[-_KEY_WORDS:]) or 1

    def measures(self, title: Collection[str], *, is_quote: bool) -> list[float]:
        """From its stems: the price of the unsaid ones, in all and at most; and its share of the
        key words."""
        unsaid, worth = [], 0.0
        for stem in sorted(title):
            share = (self._users.get(stem, 0) - is_quote) / self._enough
            unsaid.append(self._prices.get(stem, 1) * (1 - share) if share < 1 else 0.0)
            worth += self._worth.get(stem, 0)
        return [sum(unsaid) / 3, max(unsaid) if unsaid else 1, min(1, worth / self._key_worth)]
