"""Plain text: a record to a line, or to a paragraph where the lines are wrapped."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import Detection
from suggestmine.readers.core.source import Source
from suggestmine.readers.tables.table import Hints, Row, Table

_SHORTEST_WRAPPED_LINE = 55


def read_text(source: Source) -> Table:
    """A table whose one column is "text"."""
    wrapped = _is_wrapped(source.head.splitlines())
    rows = _paragraphs if wrapped else _lines
    detection = Detection(source.name, "text", source.encoding)
    return Table(source, detection, rows, ["text"], Hints(text=["text"], only_text=True))


def _is_wrapped(lines: list[str]) -> bool:
    """Whether blank lines part the text, and most other breaks fall inside a sentence."""
    breaks = [(a.rstrip(), b) for a, b in pairwise(lines) if a.strip() and b.strip()]
    inside = sum(
        len(before) >= _SHORTEST_WRAPPED_LINE and before[-1] not in ".!?" and after[0].islower()
        for before, after in breaks
    )
    blank = sum(not line.strip() for line in lines)
    return inside > len(breaks) / 2 and blank * 20 >= len(lines)


def _lines(source: Source) -> Iterator[Row]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip(" \t\r\n\x1a"):
            yield number, {"text": line.rstrip("\r\n")}


def _paragraphs(source: Source) -> Iterator[Row]:
    # Lines that follow each other keep the same distance from their count.
    for _, run in groupby(enumerate(_lines(source)), lambda item: item[1][0] - item[0]):
        parts: list[str] = []
        start = size = 0
        for _, (number, cells) in run:
            start, size = start or number, size + len(cells["text"])
            if size > limits.MAX_RECORD_CHARS:
                raise limits.record_too_long(source.name, start)
            parts.append(cells["text"])
        yield start, {"text": " ".join(parts)}
