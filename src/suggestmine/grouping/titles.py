"""A group's title: a member's own phrase, or one of the pack's stock titles that fits it.

A stock title reads better, but may be about something that nobody here said. So besides its
nearness to the group's centre, a title is judged by its words. Each has a learned price for
standing in a title though the members don't use it: labellers often add "fix", and "wifi" never.
The weights of these measures are fitted on judged titles.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.text.normalise import TITLE_WORDS, clipped, stems

_MIN_MEMBERS_FOR_STOCK, _NEAREST_STOCK, _NEAREST_PHRASES = 3, 25, 40
_SAID_BY_SHARE = 0.15  # of the members; fewer make a word only partly paid for
_KEY_WORDS = 3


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


def title_of(
    members: Sequence[Member], vectors: Floats, stock: StockTitles, *, only_quotes: bool
) -> Title:
    if len(members) == 1:
        return Title(clipped(members[0].phrase), True)
    options = title_options(members, vectors, stock, only_quotes=only_quotes)
    return max(options, key=lambda title: (np.dot(options[title], stock.weights), title))


def title_options(
    members: Sequence[Member], vectors: Floats, stock: StockTitles, *, only_quotes: bool = False
) -> dict[Title, list[float]]:
    """Each with its measures."""
    (centre,) = unit_rows((np.sqrt([m.people for m in members], dtype=np.float32) @ vectors)[None])
    usage, nearness = _Usage(members, stock.prices), vectors @ centre
    best, options = float(nearness.max()), {}
    for row in np.argsort(-nearness, kind="stable")[:_NEAREST_PHRASES].tolist():
        phrase, sureness, _ = members[row]
        length = len(phrase.split())
        own = [nearness[row] - best, *usage.measures(phrase, is_quote=True), sureness]
        own += [length == 1, length == 2, length > TITLE_WORDS, min(length, TITLE_WORDS) / 10]
        options[Title(clipped(phrase), True)] = [*own, *[0.0] * 5]
    if not only_quotes and len(members) >= _MIN_MEMBERS_FOR_STOCK:
        nearness = stock.vectors @ centre
        for row in np.argsort(-nearness, kind="stable")[:_NEAREST_STOCK].tolist():
            text = stock.texts[row]
            measures = [nearness[row], *usage.measures(text, is_quote=False), 1.0]
            options[Title(text, False)] = [*[0.0] * len(own), *measures]
    return options


class _Usage:
    """How many of a group's members use each word."""

    def __init__(self, members: Sequence[Member], prices: Mapping[str, float]) -> None:
        self._users = Counter(stem for member in members for stem in stems(member.phrase))
        self._enough, self._prices = max(1.5, _SAID_BY_SHARE * len(members)), prices

    def measures(self, title: str, *, is_quote: bool) -> list[float]:
        """The price of its unsaid words, in all and at most; and its share of the key words."""
        used = sorted(stems(title))
        shares = (min(1, (self._users[stem] - is_quote) / self._enough) for stem in used)
        unsaid = [
            self._prices.get(stem, 1) * (1 - share)
            for stem, share in zip(used, shares, strict=True)
        ]
        key_share = min(1, sum(map(self._worth, used)) / self._key_worth)
        return [sum(unsaid) / 3, max(unsaid, default=1), key_share]

    def _worth(self, stem: str) -> float:
        return max(0, self._users[stem] - 1) * self._prices.get(stem, 1) ** 2

    @cached_property
    def _key_worth(self) -> float:
        return sum(sorted(map(self._worth, self._users))[-_KEY_WORDS:]) or 1
