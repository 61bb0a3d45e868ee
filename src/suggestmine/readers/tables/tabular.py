"""Make records from the rows of any table."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from suggestmine.readers.core.boilerplate import Boilerplate
from suggestmine.readers.core.clock import Clock
from suggestmine.readers.core.log import BROKEN, NO_TEXT, PRIVATE
from suggestmine.readers.core.posts import ThreadStarts, make_post
from suggestmine.readers.core.read_options import ROLES
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import (
    as_author,
    as_id,
    as_link,
    as_name,
    as_rating,
    is_blank,
    is_true,
)
from suggestmine.readers.tables import names
from suggestmine.readers.tables.cells import flat_rows, is_private
from suggestmine.readers.tables.columns import Columns, choose_columns
from suggestmine.readers.tables.sample import Sample
from suggestmine.readers.tables.table import Row, Table
from suggestmine.records import Passage, Placement, Record
from suggestmine.text.markup import from_cell
from suggestmine.text.quotes import from_plain_post

_LONGEST_SEGMENT_CHARS = 200
_LARGEST_LONE_RECORD_CHARS = 20_000


def table_records(table: Table) -> Iterator[Record]:
    """A record for each row that has text. Other rows are counted."""
    source = table.source
    if table.hints.records and not (source.options.text or source.options.thread):
        yield from table.hints.records(table)
        return
    sample = Sample(source, table.names or (), _rows(table, source.silent()))
    if not sample.count:
        list(_rows(table, source))  # to count what was skipped
        source.warn("has no rows to read.")
        return
    columns = choose_columns(table, sample)
    _report(table, columns)
    if sample.count == 1 and sum(map(len, sample.rows[0].values())) > _LARGEST_LONE_RECORD_CHARS:
        source.lose("is large, but reads as a single record. Check --format and --separator.")
    maker = _RecordMaker(table, columns, sample)
    for number, (line, cells) in enumerate(_rows(table, source), 1):
        if record := maker.make(number, line, cells):
            yield record


def has_thread_column(table: Table) -> bool:
    """Whether the table may hold posts, going by its first row."""
    first = next(_rows(table, table.source), (0, {}))[1]
    named = (names.role_rank("thread", name) for name in first)
    return bool(table.source.options.thread) or any(rank is not None for rank in named)


def _rows(table: Table, source: Source) -> Iterator[Row]:
    return flat_rows(source, table.rows(source))


def _report(table: Table, columns: Columns) -> None:
    detection = table.detection
    detection.text, detection.segments = columns.text, columns.segments
    detection.left_out, detection.why_left_out = list(columns.left_out), columns.left_out
    for role in ROLES:
        setattr(detection, role, columns.roles.get(role))
    table.source.log.detect(detection)


class _RecordMaker:
    def __init__(self, table: Table, columns: Columns, sample: Sample) -> None:
        self.source, self.hints, self.columns = table.source, table.hints, columns
        self.width = len(table.names or ())
        cells = (cells.get(columns.roles.get("time", ""), "") for _, cells in self._ahead(table))
        self.clock = Clock(self.source, columns.roles.get("time"), cells, table.hints.zone)
        texts = (from_cell(row.get(name, "")).text for row in sample.rows for name in columns.text)
        self.boilerplate = Boilerplate(texts)
        if self.boilerplate:
            self.source.warn(self.boilerplate.describe())
        self.starts = ThreadStarts()
        # An export may list a thread's newest post first.
        for number, row in self._ahead(table) if "thread" in columns.roles else ():
            if not self._why_skipped(row):
                role = self._by_role(row)
                time = self.clock.parse(role.get("time", ""))
                self.starts.add(_thread_id(role, number), number, time, _reply_to(role))

    def _ahead(self, table: Table) -> Iterator[tuple[int, dict[str, str]]]:
        yield from enumerate((cells for _, cells in _rows(table, self.source.silent())), 1)

    def _by_role(self, cells: dict[str, str]) -> dict[str, str]:
        return {role: cells.get(name, "") for role, name in self.columns.roles.items()}

    def _why_skipped(self, cells: dict[str, str]) -> str | None:
        if is_private(cells):
            return PRIVATE
        if not any(char.isalpha() for name in self.columns.text for char in cells.get(name, "")):
            label = next((cell for cell in cells.values() if cell.strip()), "")
            if names.is_total(label):
                return "totals"
        return self.hints.why_skipped(cells) if self.hints.why_skipped else None

    def make(self, number: int, line: int, cells: dict[str, str]) -> Record | None:
        columns = self.columns
        if why := self._why_skipped(cells):
            self.source.log.skip(why)
            return None
        if len(cells) < self.width:
            is_stray = len(cells) == 1 and columns.text[0] not in cells
            cause = f"the row has {len(cells)} of {self.width} cells (an unquoted line break?)"
            self.source.fault(line, cause, BROKEN if is_stray else None)
            if is_stray:
                return None
        role = self._by_role(cells)
        own_id = as_id(role.get("id"))
        pattern = None if own_id else self.hints.id_pattern
        if found := pattern and pattern.search(role.get("link", "")):
            own_id = unquote(found[1])
        about: dict[str, Any] = {
            "has_own_id": own_id is not None,
            "author": as_author(role.get("author")),
            "time": self.clock.read(line, role.get("time", "")),
            "rating": as_rating(role.get("rating")),
            "link": as_link(role.get("link")),
            "segments": {
                name: cell[:_LONGEST_SEGMENT_CHARS]
                for name in columns.segments
                if (cell := cells.get(name, "").strip())
            },
        }
        # Among rows that have ids, a bare row number could be another row's id.
        record_id = own_id or (f"row-{number}" if "id" in role else str(number))
        if "thread" in role:
            return self._post(record_id, number, cells, role, about)
        if asked := as_name(role.get("question")):
            about["segments"][columns.roles["question"]] = asked[:_LONGEST_SEGMENT_CHARS]
        passages = tuple(
            Passage(name, text, asked or columns.questions.get(name))
            for name in columns.text
            if not is_blank(text := self.boilerplate.blanked(from_cell(cells.get(name, "")).text))
        )
        if not passages:
            self.source.log.skip(NO_TEXT)
            return None
        return Record(self.source.name, record_id, passages, **about)

    def _post(
        self,
        post_id: str,
        number: int,
        cells: dict[str, str],
        role: dict[str, str],
        about: dict[str, Any],
    ) -> Record:
        columns = self.columns
        thread_id = _thread_id(role, number)
        opening, timed = self.starts.of(thread_id)
        placement = Placement(
            thread_id,
            title=as_name(cells.get(columns.title or "")),
            opens=number == opening,
            position=None if timed else number,
            reply_to=_reply_to(role),
            accepted=is_true(role.get("accepted")),
            staff=is_true(role["staff"]) if "staff" in role else None,
        )
        bodies = {
            name: from_plain_post(self.boilerplate.blanked(cell))
            for name in columns.text
            if name != columns.title and not is_blank(cell := cells.get(name, ""))
        }
        return make_post(self.source, post_id, bodies, placement, **about)


def _thread_id(role: dict[str, str], number: int) -> str:
    return as_id(role["thread"]) or f"row-{number}"


def _reply_to(role: dict[str, str]) -> str | None:
    parent = as_id(role.get("reply_to"))
    return None if parent in ("-1", as_id(role.get("id"))) else parent
