"""Read a column of times one way throughout, and say what had to be assumed."""

from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo

from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import is_blank
from suggestmine.text.dates import date_order_of, parse_time, unknown_zone


class Clock:
    """`cells` is read only until a date shows whether the day comes first."""

    def __init__(
        self, source: Source, column: str | None, cells: Iterable[str], zone: tzinfo = UTC
    ) -> None:
        self._source, self._zone, self._warned = source, zone, set[str]()
        self._order = source.options.date_order or (column and self._shown_order(column, cells))

    def parse(self, cell: str) -> datetime | None:
        """The time, without a word."""
        return parse_time(cell, self._order, self._zone)

    def read(self, line: int, cell: str) -> datetime | None:
        """The time, with a warning for the first that can't be read whole."""
        time = self.parse(cell)
        if time is None and not is_blank(cell):
            self._warn_once(
                "date",
                f"line {line}: {cell[:40]!r} is not a date that can be read; such rows are mined "
                "without one. Write dates as 2024-01-31, or pick another column with --time.",
            )
        elif time and (zone := unknown_zone(cell.strip())):
            self._warn_once(
                "zone",
                f'line {line}: the zone "{zone}" is unknown, so such times are read as '
                f"{self._zone}. Write it as an offset, such as +01:00.",
            )
        return time

    def _warn_once(self, kind: str, message: str) -> None:
        if kind not in self._warned:
            self._warned.add(kind)
            self._source.warn(message)

    def _shown_order(self, column: str, cells: Iterable[str]) -> str | None:
        example = None
        for cell in cells:
            shown = date_order_of(cell)
            if shown == "either":
                example = example or cell.strip()
            elif shown or (not example and cell.strip()[:4].isdigit()):
                return shown
        if example:
            self._source.warn(
                f'day and month are ambiguous throughout "{column}", as in {example}; read with '
                "the month first. Say which with --date-order dmy or --date-order mdy."
            )
        return "mdy"
