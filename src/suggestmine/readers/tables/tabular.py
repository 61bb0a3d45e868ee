"""Make records from the rows of any table."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import chain
from typing import Any
from urllib.parse import unquote

from suggestmine.readers.core import limits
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
    as_text,
    is_blank,
    is_true,
)
from suggestmine.readers.tables import names
from suggestmine.readers.tables.columns import Columns, choose_columns
from suggestmine.readers.tables.table import Row, Table, take_sample
from suggestmine.records import Passage, Placement, Record
from suggestmine.text.dates import date_order_of, parse_time
from suggestmine.text.markup import from_cell
from suggestmine.text.quotes import from_plain_post

_LONGEST_SEGMENT_CHARS = 200


def table_records(table: Table) -> Iterator[Record]:
    """A record for each row that has text. Other rows are counted."""
    source = table.source
    flat = ((line, _flattened(cells, source)) for line, cells in table.rows)
    sample, rows = take_sample(flat)
    if not sample:
        source.warn("has no rows to read.")
        return
    columns = choose_columns(table, [cells for _, cells in sample])
    _report(table, columns)
    date_order = source.options.date_order
    if "time" in columns.roles and not date_order:
        date_order, rows = _find_date_order(source, columns.roles["time"], rows)
    maker = _RecordMaker(table, columns, date_order)
    if "thread" in columns.roles:
        rows = maker.find_openings(rows)
    seen = {name for _, cells in sample for name in cells}
    for number, (line, cells) in enumerate(rows, 1):
        if table.names is None and not seen.issuperset(cells) and len(seen) < limits.MAX_COLUMNS:
            maker.adopt_late_fields([name for name in cells if name not in seen])
            seen.update(cells)
        if record := maker.make(number, line, cells):
            yield record


def has_thread_column(table: Table) -> bool:
    """Whether the table may hold posts, going by its first row. This uses the table up."""
    first = next(table.rows, (0, {}))[1]
    named = (names.role_rank("thread", name) for name in _flattened(first, table.source))
    return bool(table.source.options.thread) or any(rank is not None for rank in named)


def _flattened(cells: Mapping[Any, Any], source: Source, depth: int = 0) -> dict[str, str]:
    """Every cell as text, with nested fields named by their path: "user.name"."""
    if depth > limits.MAX_JSON_DEPTH:
        raise source.error(f"fields nest deeper than {limits.MAX_JSON_DEPTH} levels. Flatten them.")
    flat: dict[str, str] = {}
    for key, value in cells.items():
        name = key if type(key) is str and key.isascii() else as_text(key)
        if type(value) is str and value.isascii():
            flat[name] = value
            continue
        if isinstance(value, list) and value and isinstance(value[0], Mapping):
            value = dict(enumerate(value))
        if isinstance(value, Mapping):
            nested = _flattened(value, source, depth + 1)
            flat.update((f"{name}.{inner}", text) for inner, text in nested.items())
        else:
            flat[name] = as_text(value)
    return flat


def _report(table: Table, columns: Columns) -> None:
    detection = table.detection
    detection.text, detection.segments = columns.text, columns.segments
    detection.left_out = columns.left_out
    for role in ROLES:
        setattr(detection, role, columns.roles.get(role))
    table.source.log.detect(detection)


def _find_date_order(
    source: Source, column: str, rows: Iterator[Row]
) -> tuple[str | None, Iterator[Row]]:
    """Read on until a date shows the order. The rows passed on the way wait on disk."""
    waiting = _WaitingRows()
    order = example = None
    for row in rows:
        waiting.add(row)
        cell = row[1].get(column, "")
        shown = date_order_of(cell)
        if shown == "either":
            example = example or cell.strip()
        elif shown or (not example and cell.strip()[:4].isdigit()):
            order = shown
            break
    if example and not order:
        source.warn(
            f'day and month are ambiguous throughout "{column}", as in {example}; read with the '
            "month first. Say which with --date-order dmy or --date-order mdy."
        )
        order = "mdy"
    return order, chain(waiting.replay(), rows)


class _WaitingRows:
    """Rows set aside during a look ahead, in memory while they are few."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(1 << 22, "w+", encoding="ascii")  # noqa: SIM115

    def add(self, row: Row) -> None:
        self._file.write(json.dumps(row) + "\n")

    def replay(self) -> Iterator[Row]:
        with self._file as file:
            file.seek(0)
            yield from (tuple(json.loads(line)) for line in file)


class _RecordMaker:
    def __init__(self, table: Table, columns: Columns, date_order: str | None) -> None:
        self.source, self.columns, self.date_order = table.source, columns, date_order
        self.has_header = table.names is not None
        self.id_pattern = table.hints.id_pattern
        self.starts = ThreadStarts()
        self.warned_of_time = False

    def find_openings(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Pass over all rows once, since an export may list a thread's newest post first."""
        waiting = _WaitingRows()
        for number, row in enumerate(rows, 1):
            waiting.add(row)
            role = self._by_role(row[1])
            if not _is_private(role):
                time = parse_time(role.get("time"), self.date_order)
                self.starts.add(_thread_id(role, number), number, time, _reply_to(role))
        return waiting.replay()

    def _by_role(self, cells: dict[str, str]) -> dict[str, str]:
        return {role: cells.get(name, "") for role, name in self.columns.roles.items()}

    def adopt_late_fields(self, fields: list[str]) -> None:
        """JSON rows leave out empty fields, so a text field may first appear after the sample."""
        if not self.source.options.text:
            late = [name for name in fields if names.is_body(name) and not names.is_reply(name)]
            self.columns.text.extend(late)

    def make(self, number: int, line: int, cells: dict[str, str]) -> Record | None:
        columns = self.columns
        if self.has_header and len(cells) == 1 and columns.text[0] not in cells:
            self.source.fault(line, "the row has only one cell", BROKEN)
            return None
        role = self._by_role(cells)
        own_id = as_id(role.get("id"))
        if (
            not own_id
            and self.id_pattern
            and (found := self.id_pattern.search(role.get("link", "")))
        ):
            own_id = unquote(found[1])
        about: dict[str, Any] = {
            "has_own_id": own_id is not None,
            "author": as_author(role.get("author")),
            "time": self._time(line, role.get("time", "")),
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
            if not is_blank(text := from_cell(cells.get(name, "")).text)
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
    ) -> Record | None:
        if _is_private(role):
            self.source.log.skip(PRIVATE)
            return None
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
            name: from_plain_post(cell)
            for name in columns.text
            if name != columns.title and not is_blank(cell := cells.get(name, ""))
        }
        return make_post(self.source, post_id, bodies, placement, **about)

    def _time(self, line: int, cell: str) -> datetime | None:
        time = parse_time(cell, self.date_order)
        if time is None and not is_blank(cell) and not self.warned_of_time:
            self.warned_of_time = True
            self.source.warn(
                f"line {line}: {cell[:40]!r} is not a date that can be read; such rows are mined "
                "without one. Write dates as 2024-01-31, or pick another column with --time."
            )
        return time


def _thread_id(role: dict[str, str], number: int) -> str:
    return as_id(role["thread"]) or f"row-{number}"


def _reply_to(role: dict[str, str]) -> str | None:
    parent = as_id(role.get("reply_to"))
    return None if parent in ("-1", as_id(role.get("id"))) else parent


def _is_private(role: dict[str, str]) -> bool:
    public = role.get("public", "").strip()
    return is_true(role.get("private")) or bool(public and not is_true(public))
