"""JSON that is too long to hold, or is damaged, rebuilt value by value from ijson's events."""

import re
from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import CUT_OFF
from suggestmine.readers.core.source import Source

Item = tuple[int, Any]  # the line that a value starts on, and the value

_ID = re.compile(r"\d|^-[\w-]{19}$")  # the second is Firebase's


def streamed_values(source: Source) -> Iterator[Item]:
    """A huge {"reviews": [a, b]} comes in pages: {"reviews": [a]}, then {"reviews": [b]}."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
    builder = _Builder(source)
    for line, piece in source.pieces():
        try:
            parser.send(piece.encode())
        except (ijson.JSONError, ValueError) as error:
            cause = str(error).partition("\n")[0].rpartition("error: ")[2].rstrip(".")[:80]
            raise source.error(
                f"line {line}: not valid JSON ({cause}). Mend it, or export it again."
            ) from None
        builder.size += len(piece)
        for event, value in events:
            yield from builder.add(line, event, value)
        events.clear()
        if builder.size > limits.MAX_RECORD_CHARS:
            raise limits.record_too_long(source.name, builder.start)
    try:
        parser.close()
    except ijson.JSONError:
        yield from builder.salvage()


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.outer_arrays = 0  # whose items are the values
        self.open: list[Any] = []  # the value being built, and its unfinished parts
        self.key = ""
        self.start = self.line = 1
        self.size = 0  # characters since the last value or page

    def add(self, line: int, event: str, value: Any) -> Iterator[Item]:
        self.line = line
        if event == "map_key":
            self.key = value
        elif event.endswith("array") and not self.open:
            self.outer_arrays += 1 if event == "start_array" else -1
        elif event.startswith("end"):
            yield from self._close()
        elif event.startswith("start"):
            self.open.append(self._attach({} if event == "start_map" else []))
        elif self.open:
            self._attach(value)
        else:
            self.size = 0
            yield line, value
        if self.outer_arrays + len(self.open) > limits.MAX_JSON_DEPTH:
            raise limits.too_deep(self.source.name, line)

    def salvage(self) -> Iterator[Item]:
        """The whole rows of an envelope that was cut off."""
        rows = self._rows()
        is_in_row = bool(self.open) and self.open[-1] is not rows
        if rows is not None:
            if is_in_row:
                rows.popitem() if isinstance(rows, dict) else rows.pop()
            yield self.start, self.open[0]
        if is_in_row:
            self.source.fault(self.line, "the last record is cut off", CUT_OFF)
        else:
            self.source.fault(self.line, "the JSON is cut off", None)

    def _attach(self, value: Any) -> Any:
        if not self.open:
            self.start = self.line
        elif isinstance(self.open[-1], list):
            self.open[-1].append(value)
        else:
            self.open[-1][self.key] = value
        return value

    def _close(self) -> Iterator[Item]:
        done = self.open.pop()
        if not self.open:
            self.size = 0
            yield self.start, done
        elif self.size > limits.MAX_RECORD_CHARS / 2 and self.open[-1] is self._rows():
            yield self.start, self.open[0]
            self.size, self.start = 0, self.line
            # The next page repeats what describes the envelope, but no rows.
            for envelope in self.open[:-1]:
                for rows in filter(_holds_rows, envelope.values()):
                    rows.clear()
            self.open[-1].clear()

    def _rows(self) -> Any:
        return None if self.outer_arrays else next(filter(_holds_rows, self.open), None)


def is_keyed_by_id(value: Any) -> bool:
    """Whether it is like {"9001": {...}, "9002": {...}}."""
    if not isinstance(value, dict) or not value:
        return False
    return all(isinstance(row, dict) and _ID.search(key) for key, row in value.items())


def _holds_rows(value: Any) -> bool:
    return isinstance(value, list) or is_keyed_by_id(value)
