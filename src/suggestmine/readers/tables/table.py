"""Rows with named cells: what every table format is reduced to before records are made."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any

from suggestmine.readers.core.log import Detection
from suggestmine.readers.core.source import Source
from suggestmine.records import Record

Row = tuple[int, dict[str, Any]]  # the line it starts on, and its cells by column name
GridRow = tuple[int, list[Any]]


@dataclass
class Hints:
    """What a known layout says about its columns, which beats any guess from their cells."""

    survey: bool = False
    questions: dict[str, str] = field(default_factory=dict)  # column: its wording
    text: list[str] = field(default_factory=list)  # surely free text
    only_text: bool = False  # and no other column is
    not_text: set[str] = field(default_factory=set)
    left_out: dict[str, str] = field(default_factory=dict)  # column: why
    roles: dict[str, str | None] = field(default_factory=dict)
    id_pattern: re.Pattern[str] | None = None  # finds the id inside the link
    zone: tzinfo = UTC  # of times that name none
    why_skipped: Callable[[dict[str, str]], str | None] | None = None
    records: Callable[["Table"], Iterator[Record]] | None = None  # where a row holds several


@dataclass
class Header:
    """The column names, and how many rows they took."""

    names: list[str]
    hints: Hints = field(default_factory=Hints)
    height: int = 1


Layout = Callable[[list[list[str]]], Header | None]  # knows its header among three rows


@dataclass
class Grid:
    """The cells of a CSV file or a sheet, before the header is found."""

    source: Source
    detection: Detection
    rows: Callable[[Source], Iterable[GridRow]]


@dataclass
class Table:
    """`names` is None where each row brings its own keys, as in JSON."""

    source: Source
    detection: Detection
    rows: Callable[[Source], Iterator[Row]]  # a new pass, whose faults go to the given source
    names: list[str] | None = None
    hints: Hints = field(default_factory=Hints)


def unique_names(cells: Iterable[str]) -> list[str]:
    """A name for every column: "column 3" for a blank one, "Other (2)" for a repeat."""
    counts: Counter[str] = Counter()
    unique = []
    for position, cell in enumerate(cells, 1):
        name = cell.strip() or f"column {position}"
        counts[name] += 1
        while counts[name] > 1:
            name = f"{name} ({counts[name]})"
            counts[name] += 1
        unique.append(name)
    return unique
