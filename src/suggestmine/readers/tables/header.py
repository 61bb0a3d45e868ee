"""Find the header in a grid of cells, under any title, and name the cells of each row."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from statistics import median_low
from typing import Any

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import BROKEN
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_text
from suggestmine.readers.tables import names
from suggestmine.readers.tables.table import Grid, GridRow, Header, Layout, Row, Table, unique_names

TITLE_ROWS = 20  # the most that may stand above a header

_VALUE = re.compile(r"[-+]?\d[\d.,:/_TZ +-]*$|https?://|\S+@\S+\.\w+$")


def grid_table(grid: Grid, layouts: Mapping[str, Layout]) -> Table:
    """The table in rows of cells, from a CSV file or a sheet."""
    source = grid.source
    top = islice(_filled_rows(grid, source.silent()), TITLE_ROWS + 30)
    cells = [[as_text(cell).strip() for cell in row] for _, row in top]
    if any(len(row) > limits.MAX_COLUMNS for row in cells):
        raise source.error(
            f"has more than the limit of {limits.MAX_COLUMNS:,} columns. Check --separator."
        )
    start, header = _known_layout(grid, layouts, cells) or _plain_header(cells)

    def rows(source: Source) -> Iterator[Row]:
        body = islice(_filled_rows(grid, source), start + header.height, None)
        return _named_rows(source, header, body, cells[start] if header.height else None)

    return Table(source, grid.detection, rows, header.names, header.hints)


def _filled_rows(grid: Grid, source: Source) -> Iterator[GridRow]:
    return (row for row in grid.rows(source) if any(map(_has_content, row[1])))


def header_index(rows: list[list[str]]) -> int | None:
    """Which of these non-blank rows is the header, if any is."""
    filled = [sum(map(bool, row)) for row in rows]
    fitting = []
    for index, row in enumerate(rows[:TITLE_ROWS]):
        known = sum(map(names.is_known, row))
        usual = median_low(filled[index + 1 :] or [1])
        # A title is narrower than the table. A header may lack a name or two.
        spans = filled[index] >= usual or (filled[index] > 1 and known > 0)
        under_titles = all(count < max(2, filled[index]) for count in filled[:index])
        if spans and (under_titles or known > 1) and _reads_as_header(row, rows[index + 1 :]):
            fitting.append((known + any(map(names.is_question, row)) / 2, index))
    # Below the first row, only a known name or a wider row shows that a title stood above.
    sure = [(k, i) for k, i in fitting if i == 0 or filled[i] > 1 or (k >= 1 and i <= 3)]
    return max(sure, key=lambda found: (found[0], -found[1]))[1] if sure else None


def _reads_as_header(row: list[str], below: list[list[str]]) -> bool:
    cells = [cell for cell in row if cell]
    values = sum(bool(_VALUE.match(cell[:200])) for cell in cells)
    known = sum(map(names.is_known, cells))
    if known > values or (known > 1 and not _VALUE.match(cells[0][:200])):
        return True
    if values:
        return False
    if len(cells) == 1:
        return cells[0][-1] == "?" or (len(cells[0].split()) == 1 and cells[0][-1].isalnum())
    recurs = any(a and a == b for other in below for a, b in zip(row, other, strict=False))
    prose = any(len(cell.split()) >= 5 for cell in cells)
    typed_below = any(_VALUE.match(cell[:200]) for other in below[:3] for cell in other)
    return typed_below or any("?" in cell for cell in cells) or not (recurs or prose)


def _known_layout(
    grid: Grid, layouts: Mapping[str, Layout], cells: list[list[str]]
) -> tuple[int, Header] | None:
    wanted = grid.source.options.format
    for layout, read_header in layouts.items():
        if wanted in layouts and wanted != layout:
            continue
        for start in range(min(TITLE_ROWS, len(cells))):
            if header := read_header(cells[start : start + 3]):
                grid.detection.format = layout
                return start, header
    if wanted in layouts:
        raise grid.source.error(f"lacks the header of a {wanted} export. Leave out --format.")
    return None


def _plain_header(cells: list[list[str]]) -> tuple[int, Header]:
    start = header_index(cells)
    if start is None:
        return 0, Header(unique_names([""] * max(map(len, cells), default=0)), height=0)
    return start, Header(unique_names(cells[start]))


def _named_rows(
    source: Source, header: Header, rows: Iterable[GridRow], header_cells: list[str] | None
) -> Iterator[Row]:
    width = len(header.names)
    for line, cells in rows:
        if cells == header_cells:  # exports joined end to end
            source.log.skip("repeated header")
        elif any(map(_has_content, cells[width:])):
            cause = f"the row has {len(cells)} cells for {width} columns (an unquoted separator?)"
            source.fault(line, cause, BROKEN)
        else:
            yield line, dict(zip(header.names, cells, strict=False))


def _has_content(cell: Any) -> bool:
    return bool(as_text(cell).strip())
