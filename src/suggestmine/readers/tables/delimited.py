"""CSV and its relatives, read so that one broken row costs only that row."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import BROKEN, CUT_OFF, UNCLOSED_QUOTE, Detection
from suggestmine.readers.core.source import Source
from suggestmine.readers.tables import names
from suggestmine.readers.tables.header import TITLE_ROWS
from suggestmine.readers.tables.table import Grid, GridRow

_NO_SEPARATOR = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*[\r\n]', re.IGNORECASE)  # Excel's first line
_ROWS_SNIFFED = 200
_MOST_UNQUOTED_LINES = 50
_MOST_UNCLOSED_QUOTES_IN_A_ROW = 100


@dataclass(frozen=True)
class Dialect:
    """A way to split the file, and how well its first rows bear it out."""

    separator: str
    width: int
    named: int  # well-known column names that it reveals
    evenness: float
    padded: bool = False  # a space follows each separator


def read_delimited(source: Source) -> Grid:
    """The cells in a CSV or TSV file."""
    dialect = sniff(source)
    separator = None if dialect.separator == _NO_SEPARATOR else dialect.separator
    format = "tsv" if separator == "\t" else "csv"
    detection = Detection(source.name, format, source.encoding, separator)
    return Grid(source, detection, lambda source: _Parser(source, dialect).whole_rows())


def sniff(source: Source) -> Dialect:
    """The split that reveals a header, or else gives the most even rows.

    csv.Sniffer is misled by titles, by prose and by line breaks in cells.
    """
    # The limit is global, and by default below the length of a long review.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_RECORD_CHARS))
    declared = _DECLARED.match(source.head)
    if given := source.options.separator or (declared and declared[1]):
        return _try_separator(source.head, given)
    tried = (_try_separator(source.head, separator) for separator in ("\t", ",", ";", "|"))
    whole_lines = _try_separator(source.head, _NO_SEPARATOR)
    fitting = [
        dialect
        for dialect in tried
        if dialect.width > 1 and (dialect.named or (dialect.evenness > 0.6 and not dialect.padded))
    ]
    return max(
        [*fitting, whole_lines],
        key=lambda d: (min(d.named, 2), d.width > 1 and round(d.evenness, 1), d.named, d.width),
    )


def _try_separator(head: str, separator: str) -> Dialect:
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator)
    rows = list(islice((row for row in reader if "".join(row).strip()), _ROWS_SNIFFED))
    if not rows:
        return Dialect(separator, 1, 0, 0)
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda count: (widths[count], count))
    top = [row for row in rows[:TITLE_ROWS] if len(row) > 1 or separator == _NO_SEPARATOR]
    header = max(top, key=_known_names, default=[])
    if named := _known_names(header):
        width = len(header)
    later_cells = [cell for row in ([header] if named else rows) for cell in row[1:] if cell]
    padded = sum(cell[0] == " " for cell in later_cells) > 0.8 * len(later_cells)
    return Dialect(separator, width, named, widths[width] / len(rows), padded)


def _known_names(row: list[str]) -> int:
    """How many cells are well-known column names, in a row that could be a header."""
    if len(row) == 1:
        return int(names.is_known(row[0]) and not re.search(r"[,;|\t]", row[0]))
    known = sum(map(names.is_known, row[:100]))
    # "Nice app, time, and money saved." is a sentence with a known name between commas.
    return 0 if known == 1 and row[-1].endswith((".", "!")) and row[-1][0] == " " else known


class _Parser:
    """Feeds lines to csv.reader, and takes back those that an unclosed quote swallowed."""

    def __init__(self, source: Source, dialect: Dialect) -> None:
        self.source, self.dialect = source, dialect
        self.lines = source.lines()
        self.returned: deque[str] = deque()
        self.taken: list[str] = []  # the lines of the row being read
        self.taken_chars = 0
        self.line = 1
        separator = re.escape(dialect.separator)
        self.loose_cell = re.compile(
            rf'"(.*?)" *(?:{separator}|$)|([^{separator}]*)(?:{separator}|$)'
        )

    def __iter__(self) -> "_Parser":
        return self

    def __next__(self) -> str:
        if self.taken_chars > limits.MAX_RECORD_CHARS:
            raise csv.Error("a quote is still open at the record limit")
        line = self.returned.popleft() if self.returned else next(self.lines)
        self.taken.append(line)
        self.taken_chars += len(line)
        return line

    def whole_rows(self) -> Iterator[GridRow]:
        """Where rows end in CRLF, a bare LF is an unquoted cell's own, if the halves then fit."""
        ending = re.search(r"\r?\n", self.source.head)
        if not ending or ending[0] == "\n" or self.dialect.width == 1:
            yield from self._rows()
            return
        held: GridRow | None = None
        for line, cells in self._rows():
            fits = held and len(held[1]) + len(cells) - 1 <= self.dialect.width
            if held and fits and line - held[0] < _MOST_UNQUOTED_LINES:
                line, cells = held[0], [*held[1][:-1], f"{held[1][-1]}\n{cells[0]}", *cells[1:]]
            elif held:
                yield held
            is_open = self.taken[-1].endswith("\n") and not self.taken[-1].endswith("\r\n")
            held = (line, cells) if is_open else None
            if not is_open:
                yield line, cells
            elif sum(map(len, cells)) > limits.MAX_RECORD_CHARS:
                raise limits.record_too_long(self.source.name, line)
        if held:
            yield held

    def _rows(self) -> Iterator[GridRow]:
        dialect = self.dialect
        reader = csv.reader(
            self, delimiter=dialect.separator, strict=True, skipinitialspace=dialect.padded
        )
        if _DECLARED.match(self.source.head):
            next(self)
        failures = 0
        while True:
            self.line += len(self.taken)
            self.taken, self.taken_chars = [], 0
            swallowed = bool(self.returned)
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cells = None
            if cells is None or (len(self.taken) > 1 and self._swallowed_rows(cells)):
                failures += len(self.taken) > 1
                self._check_progress(failures)
                cells = self._recover()
            elif self._is_fragment(cells, swallowed):
                cells = None
            else:
                failures = 0
            if cells:
                yield self.line, cells

    def _check_progress(self, failures: int) -> None:
        if failures > _MOST_UNCLOSED_QUOTES_IN_A_ROW:
            raise self.source.error(
                f"line {self.line}: a quote is unclosed here and on {failures - 1} rows before. "
                "Export the file again, or read it with --format text."
            )

    def _is_fragment(self, cells: list[str], swallowed: bool) -> bool:
        """A short row is normal, unless the file or an unclosed quote broke off in it."""
        if len(cells) >= self.dialect.width or not "".join(cells).strip():
            return False
        if not self.taken[-1].endswith(("\n", "\r")) and self.line > 1:
            self.source.fault(self.line, "the last row is cut off", CUT_OFF)
            return True
        if swallowed:
            self.source.fault(self.line, "the row is incomplete after an unclosed quote", BROKEN)
        return swallowed

    def _swallowed_rows(self, cells: list[str]) -> bool:
        """Whether a cell of several lines is really rows between two stray quotes."""
        shapes = [
            [cell.strip()[:1].isdigit() for cell in line.split(self.dialect.separator)]
            for line in self.taken
        ]
        width = self.dialect.width
        if width == 1 or len(shapes[0]) < width:
            return False
        if len(cells) != width:
            return len(shapes[1]) >= width
        return any(shapes[0]) and all(shape == shapes[0] for shape in shapes)

    def _recover(self) -> list[str] | None:
        """Read the row's first line by itself, and give the lines after it another turn."""
        first, *rest = self.taken
        width, separator = self.dialect.width, self.dialect.separator
        at_end = not self.returned and not self._has_more_lines()
        cut_off = at_end and not self.taken[-1].endswith(("\n", "\r"))
        cells, unclosed = self._split_loosely(first.rstrip("\r\n"))
        if unclosed and cut_off and not any(line.count(separator) >= width - 1 for line in rest):
            self.source.fault(self.line, "a quote is unclosed, as the last row is cut off", CUT_OFF)
            return None
        self.returned.extendleft(reversed(rest))
        self.taken = [first]
        if len(cells) != width:
            self.source.fault(self.line, "a quote is unclosed or misplaced", UNCLOSED_QUOTE)
            return None
        if unclosed:
            self.source.fault(self.line, "a quote is unclosed", None)
        return cells

    def _has_more_lines(self) -> bool:
        self.returned.extend(islice(self.lines, 1))
        return bool(self.returned)

    def _split_loosely(self, line: str) -> tuple[list[str], bool]:
        """Cells as a writer that doesn't double its quotes meant them, and if one is unclosed."""
        cells: list[str] = []
        position, unclosed = 0, False
        while len(cells) <= self.dialect.width and (match := self.loose_cell.match(line, position)):
            quoted, bare = match.groups()
            cells.append(bare if quoted is None else re.sub(r'["\\]"', '"', quoted))
            unclosed |= quoted is None and bare.startswith('"') and bare.count('"') % 2 == 1
            if not match[0].endswith(self.dialect.separator):
                break
            position = match.end()
        return cells, unclosed
