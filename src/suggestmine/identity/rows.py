"""A record as one export gave it, and how much each of its parts says about who it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

_DISTINCTIVE_CHARS = 40  # two people rarely write so much alike
_RANDOM_SWITCHES = 6
_LONG_NUMBER = re.compile(r"[1-9]\d{8,30}")
_WIDEST_ZONE = timedelta(hours=14)


@dataclass(slots=True, eq=False)
class Row:
    position: int
    record_id: str
    author: str | None
    time: str | None  # ISO 8601 in UTC
    thread_id: str | None
    text_digest: str
    details: str  # a JSON object with `rating` and `segments`
    has_own_id: bool = True  # otherwise `record_id` is the row's number
    chars: int = 0
    has_store_id: bool = False  # one that no file reaches by counting its rows
    record: int = 0  # for an earlier export's row, the record that it is
    reading: int = 0

    @property
    def is_distinctive(self) -> bool:
        return self.chars >= _DISTINCTIVE_CHARS

    @property
    def has_exact_time(self) -> bool:
        """Many people share a day, or a round hour."""
        return self.time is not None and self.time[14:19] != "00:00"


@dataclass(frozen=True, slots=True)
class Export:
    """One reading of one file."""

    reading: int
    source: str
    records: int
    rows: int  # skipped ones too
    last_time: str | None

    def is_like(self, other: "Export") -> bool:
        """Whether they may be one file, read twice."""
        return (self.source, self.rows) == (other.source, other.rows)


def is_random_id(record_id: str) -> bool:
    """A hash or a UUID keeps switching between digits, capitals and small letters."""
    switches = (
        a.isdigit() != b.isdigit() or (a.islower() and b.isupper())
        for a, b in pairwise(record_id)
        if a.isalnum() and b.isalnum()
    )
    return len(record_id) > _RANDOM_SWITCHES and sum(switches) >= _RANDOM_SWITCHES


def mark_store_ids(rows: Sequence[Row]) -> None:
    """Those of an export's ids that are random, or long numbers that don't follow one another."""
    numbers = {row: int(found[0]) for row in rows if (found := _LONG_NUMBER.search(row.record_id))}
    taken = set(numbers.values())
    is_counter = 2 * sum(number + 1 in taken for number in taken) >= len(taken)
    for row in rows:
        is_sparse = row in numbers and not is_counter
        row.has_store_id = row.has_own_id and (is_sparse or is_random_id(row.record_id))


def agree(one: object, other: object) -> bool:
    return one is not None and one == other


def conflict(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other


def has_other_id(row: Row, earlier: Row) -> bool:
    return row.has_own_id and row.record_id != earlier.record_id


def may_be(row: Row, twin: Row) -> bool:
    """Whether equal texts can be one record. Only the time can show that an author was renamed."""
    return agree(row.time, twin.time) or (
        not conflict(row.author, twin.author) and _times_fit(row.time, twin.time)
    )


def _times_fit(one: str | None, other: str | None) -> bool:
    """Whether they can be one moment, allowing for another time zone or a date with no time."""
    if one is None or other is None or one == other:
        return True
    if "00:00:00" in (one[11:19], other[11:19]):
        return one[:10] == other[:10]
    shift = abs(datetime.fromisoformat(one) - datetime.fromisoformat(other))
    return shift <= _WIDEST_ZONE and not shift % timedelta(minutes=15)


def details_conflict(one: Row, other: Row) -> bool:
    """Whether the rating, or a column that both have, differs."""
    if one.details == other.details:
        return False
    a, b = json.loads(one.details), json.loads(other.details)
    return conflict(a["rating"], b["rating"]) or any(
        conflict(value, b["segments"].get(name)) for name, value in a["segments"].items()
    )
