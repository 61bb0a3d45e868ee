"""A bounded sample of a whole table, in which a column that is seldom filled still shows."""

import random
from collections.abc import Iterable

from suggestmine.readers.core import limits
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import is_blank
from suggestmine.readers.tables.table import Row

_MOST_ROWS = 5000
_MOST_CHARS = 8_000_000
_CHARS_PER_CELL = 16  # what an empty one costs
_CELLS_WANTED = 200
_LONGEST_CELL_CHARS = 2000


class Sample:
    """Each row has the same chance to be in `rows`."""

    def __init__(self, source: Source, names: Iterable[str], rows: Iterable[Row]) -> None:
        self.count = 0
        self._firsts: dict[str, list[str]] = {name: [] for name in names}
        lots, chance, size = random.Random(0), 1.0, 0
        drawn: list[tuple[float, int, dict[str, str]]] = []
        full: set[str] = set()
        for _, cells in rows:
            self.count += 1
            if not full.issuperset(cells):
                self._note_firsts(source, cells, full)
            if (lot := lots.random()) < chance:
                drawn.append((lot, sum(len(c) + _CHARS_PER_CELL for c in cells.values()), cells))
                size += drawn[-1][1]
            if len(drawn) > _MOST_ROWS or (size > _MOST_CHARS and len(drawn) > 20):
                chance *= 0.8
                drawn = [entry for entry in drawn if entry[0] < chance]
                size = sum(entry[1] for entry in drawn)
        self.rows = [cells for _, _, cells in drawn]

    def columns(self) -> dict[str, list[str]]:
        """Each column's filled cells in the sample, or its first ones where those are more."""
        cells: dict[str, list[str]] = {name: [] for name in self._firsts}
        for row in self.rows:
            for name, cell in row.items():
                if not is_blank(cell):
                    cells[name].append(cell[:_LONGEST_CELL_CHARS])
        return {name: max(cells[name], self._firsts[name], key=len) for name in cells}

    def _note_firsts(self, source: Source, cells: dict[str, str], full: set[str]) -> None:
        for name, cell in cells.items():
            if name in full:
                continue
            firsts = self._firsts.setdefault(name, [])
            if cell and not is_blank(cell):
                firsts.append(cell[:_LONGEST_CELL_CHARS])
                if len(firsts) == _CELLS_WANTED:
                    full.add(name)
        if len(self._firsts) > limits.MAX_COLUMNS:
            raise source.error(
                f"has more than the limit of {limits.MAX_COLUMNS:,} fields. "
                "Save its records as a list of objects."
            )
