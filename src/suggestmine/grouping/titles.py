"""A group's title: a member's own phrase, or one of the pack's stock titles that fits it.

Both are judged by how near they are to the group's centre. A stock title reads better, but may be
about something that nobody here said, so it pays for each word that the members don't use. The
price of a word is learned: labellers often put "fix" in a title unprompted, and "wifi" never.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.text.normalise import TITLE_WORDS, clipped, stems

_MIN_MEMBERS_FOR_STOCK, _NEAREST_STOCK, _MAX_MEMBERS = 3, 40, 300
_STOCK_BONUS, _UNSAID_WEIGHT = 0.12, 0.04
_SAID_BY_SHARE = 0.15  # of the members; fewer make a word only partly paid for
_SURENESS_WEIGHT, _FEW_WORDS, _FEW_WORDS_COST, _CLIPPED_COST = 0.15, 3, 0.05, 0.2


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
    prices: Mapping[str, float]  # by stem: the cost of a title having it though the members don't


def title_of(members: Sequence[Member], vectors: Floats, stock: StockTitles | None) -> Title:
    """`members` come in an order that doesn't depend on the export's."""
    if len(members) == 1:
        return Title(clipped(members[0].phrase), True)
    weights = np.sqrt([member.people for member in members], dtype=np.float32)
    (centre,) = unit_rows((weights @ vectors)[None])
    members, nearness = members[:_MAX_MEMBERS], vectors[:_MAX_MEMBERS] @ centre
    options = [
        (near + _phrase_merit(member), Title(clipped(member.phrase), True))
        for member, near in zip(members, nearness.tolist(), strict=True)
    ]
    if stock and len(members) >= _MIN_MEMBERS_FOR_STOCK:
        options += _stock_options(members, centre, stock)
    return max(options)[1]


def _phrase_merit(member: Member) -> float:
    length = len(member.phrase.split())
    cost = _FEW_WORDS_COST * max(0, _FEW_WORDS - length) + _CLIPPED_COST * (length > TITLE_WORDS)
    return _SURENESS_WEIGHT * (member.sureness - 1) - cost


def _stock_options(
    members: Sequence[Member], centre: Floats, stock: StockTitles
) -> list[tuple[float, Title]]:
    users = Counter(stem for member in members for stem in stems(member.phrase))
    enough, nearness = max(2, _SAID_BY_SHARE * len(members)), stock.vectors @ centre

    def merit(row: int) -> float:
        unsaid = (stock.prices[s] * max(0, 1 - users[s] / enough) for s in stems(stock.texts[row]))
        return float(nearness[row]) + _STOCK_BONUS - _UNSAID_WEIGHT * sum(sorted(unsaid))

    nearest = np.argsort(-nearness)[:_NEAREST_STOCK].tolist()
    return [(merit(row), Title(stock.texts[row], False)) for row in nearest]
