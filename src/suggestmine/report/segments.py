"""The columns that people can be told apart by, with their values as a reader would count them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from suggestmine.readers.tables.profile import Profile
from suggestmine.workspace.findings import Origin

_SCALE_POINT = re.compile(r"(?:\d|10)(?:\.0)?")
_TICK_SEPARATORS = ";|,"
_MAX_PERIODS = 24  # a few dates are a survey's waves; more are timestamps
_MAX_RATINGS = 21


@dataclass(frozen=True)
class Column:
    name: str
    # Only a segment describes people. A question column says what they were asked.
    role: Literal["segment", "score", "question", "source", "rating"]
    values: Mapping[int, tuple[str, ...]]  # by record; a multiple choice has several

    def people_by_value(self, origins: Iterable[Origin]) -> dict[str, set[int]]:
        people = defaultdict(set)
        for origin in origins:
            for value in self.values.get(origin.key, ()):
                people[value].add(origin.person)
        return dict(people)


def columns_of(origins: Collection[Origin], questions: Collection[str | None] = ()) -> list[Column]:
    """The kept columns but for timestamps, then the source, the rating and the language."""
    cells: dict[str, dict[int, str]] = defaultdict(dict)
    for origin in origins:
        for name, cell in origin.segments.items():
            cells[name][origin.key] = cell
    columns = [
        _question(name, own)
        if any(cell in questions for cell in own.values())
        else _segment(name, own)
        for name, own in cells.items()
        if not _are_times(own.values())
    ]
    taken = {column.name.casefold() for column in columns}
    name = "source file" if "source" in taken else "source"
    columns.append(Column(name, "source", {origin.key: (origin.source,) for origin in origins}))
    ratings = {o.key: (f"{o.rating:g}",) for o in origins if o.rating is not None}
    if 0 < len(set(ratings.values())) <= _MAX_RATINGS and "rating" not in taken:
        columns.append(Column("rating", "rating", ratings))
    if languages := {o.key: (o.language,) for o in origins if o.language}:
        name = "detected language" if "language" in taken else "language"
        columns.append(Column(name, "segment", languages))
    return columns


def _question(name: str, cells: dict[int, str]) -> Column:
    return Column(name, "question", {record: (cell,) for record, cell in cells.items()})


def _segment(name: str, cells: dict[int, str]) -> Column:
    """Values that differ only in case or spacing are one, under their commonest spelling."""
    counts = Counter(cells.values())
    ticks = _ticks(counts)
    uses: Counter[str] = Counter()
    for cell, count in counts.items():
        uses.update(dict.fromkeys(ticks[cell], count))
    spelling = {_key(tick): tick for tick, _ in reversed(uses.most_common())}
    named = {c: tuple(dict.fromkeys(spelling[_key(t)] for t in own)) for c, own in ticks.items()}
    is_score = all(map(_SCALE_POINT.fullmatch, uses))
    values = {record: named[cell] for record, cell in cells.items()}
    return Column(name, "score" if is_score else "segment", values)


def _ticks(cells: Collection[str]) -> dict[str, list[str]]:
    """Each cell's choices. Ticks recur in other company, so splitting them gives no more values
    than there were; splitting "Paris, France" or "1,000" would."""
    whole = len(set(map(_key, cells)))
    for separator in _TICK_SEPARATORS:
        split = {c: list(filter(None, map(str.strip, c.split(separator)))) for c in cells}
        lists = [ticks for ticks in split.values() if len(ticks) > 1]
        parts = {_key(tick) for ticks in split.values() for tick in ticks}
        is_common = 5 * len(lists) >= len(cells)
        if is_common and len(parts) <= whole and not all(map(str.isdigit, parts)):
            return split
    return {cell: [cell] for cell in cells}


def _are_times(cells: Iterable[str]) -> bool:
    distinct = dict.fromkeys(cells)
    is_fine = len(distinct) > _MAX_PERIODS or all(":" in cell for cell in distinct)
    return is_fine and Profile(distinct).is_dates


def _key(value: str) -> str:
    return " ".join(value.casefold().split())
