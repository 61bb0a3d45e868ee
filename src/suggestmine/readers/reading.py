"""The ways in: records to mine, rows of labelled data, and labelled threads."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from suggestmine.errors import InputError
from suggestmine.readers.core.log import ReadLog
from suggestmine.readers.core.paths import PathLike, find_sources, short_names
from suggestmine.readers.core.read_options import ROLES, ReadOptions
from suggestmine.readers.core.source import Source
from suggestmine.readers.detection import find_format
from suggestmine.readers.registry import EXPORTS, read_tables
from suggestmine.readers.services.thread_lines import read_whole_threads
from suggestmine.readers.tables.objects import read_objects
from suggestmine.readers.tables.table import Row, Table
from suggestmine.readers.tables.tabular import has_thread_column, table_records
from suggestmine.records import Record, Thread


@dataclass
class _Input:
    """A file, or the files that make one export."""

    format: str
    sources: list[Source]


def read(
    source: Any, options: ReadOptions | None = None, log: ReadLog | None = None
) -> Iterator[Record]:
    """Stream the records in a path, "-", a list of `Path`s, an iterable or a data frame.

    Paths and formats are checked at the call. Each row is yielded with text or counted in `log`.
    """
    options, log = options or ReadOptions(), log or ReadLog()
    if isinstance(source, str | os.PathLike):
        source = [Path(source)]
    is_list = isinstance(source, list | tuple)
    if not (is_list and any(isinstance(item, os.PathLike) for item in source)):
        objects = read_objects(Source(Path(), "input", options, log), source)
        return _linked(table_records(objects), options)
    return _read_inputs(_join(find_sources(source, options, log)))


def read_rows(
    path: PathLike, options: ReadOptions | None = None, log: ReadLog | None = None
) -> Iterator[Row]:
    """Stream (line number, cells by header) from any table or JSON Lines file."""
    sources = find_sources([path], options or ReadOptions(), log or ReadLog())
    formats = [find_format(source) for source in sources]
    for source, format in zip(sources, formats, strict=True):
        if format in ("mbox", "stackexchange"):
            raise source.error(f"is {format}, not a table. Pass CSV or JSON Lines.")
    return (
        row
        for source, format in zip(sources, formats, strict=True)
        for table in read_tables(source, "json" if format in EXPORTS else format)
        for row in _full_rows(table)
    )


def read_threads(path: PathLike) -> Iterator[tuple[Thread, dict[str, Any]]]:
    """Stream threads from our JSON Lines, each with its parsed line. Any fault is refused."""
    sources = find_sources([path], ReadOptions(strict=True), ReadLog())
    return (thread for source in sources for thread in read_whole_threads(source))


def _full_rows(table: Table) -> Iterator[Row]:
    """Rows that omit their last, empty cells get them back."""
    table.source.log.detected.append(table.detection)
    blank = dict.fromkeys(table.names or (), "")
    return ((line, blank | cells) for line, cells in table.rows(table.source))


def _join(sources: list[Source]) -> list[_Input]:
    inputs: dict[tuple[str, Path | None], _Input] = {}
    refusals: list[InputError] = []
    for source in sources:
        try:
            format = find_format(source)
        except InputError as refusal:
            if not source.in_folder or source.options.strict:
                raise
            refusals.append(refusal)
            continue
        joins = EXPORTS[format].joins if format in EXPORTS else "file"
        place = {"file": source.path, "folder": source.path.parent, "run": None}[joins]
        inputs.setdefault((format, place), _Input(format, [])).sources.append(source)
        if len(sources) > 1:
            source.forget_head()
    if not inputs:
        raise refusals[0]
    _pass_over(sources[0].log, refusals)
    return _without_companions(list(inputs.values()))


def _without_companions(inputs: list[_Input]) -> list[_Input]:
    """A list of an export's people or channels is no table of feedback."""
    tests = [
        (describes, source.path)
        for input in inputs
        if input.format in EXPORTS and (describes := EXPORTS[input.format].describes)
        for source in input.sources
    ]
    return [
        input
        for input in inputs
        if input.format in EXPORTS
        or not input.sources[0].in_folder
        or not any(describes(input.sources[0].path, path) for describes, path in tests)
    ]


def _pass_over(log: ReadLog, refusals: list[InputError]) -> None:
    for refusal in refusals:
        log.warn(f"passed over {refusal}")


def _read_inputs(inputs: list[_Input]) -> Iterator[Record]:
    prefixes = _thread_prefixes(inputs)
    refusals: list[InputError] = []
    log = inputs[0].sources[0].log
    known = len(log.detected)
    for index, input in enumerate(inputs):
        prefix = prefixes.get(index)
        for record in _linked(_records(input, refusals), input.sources[0].options):
            if prefix and record.placement:
                thread_id = f"{prefix}/{record.placement.thread_id}"
                record = replace(record, placement=replace(record.placement, thread_id=thread_id))
            yield record
        for source in input.sources:
            source.forget_head()
    if refusals and len(log.detected) == known:
        raise refusals[0]
    _pass_over(log, refusals)


def _linked(records: Iterator[Record], options: ReadOptions) -> Iterator[Record]:
    return (replace(r, link=options.link_to(r)) for r in records) if options.address else records


def _records(input: _Input, refusals: list[InputError]) -> Iterator[Record]:
    source = input.sources[0]
    if input.format in EXPORTS:
        options = source.options
        if options.text or any(getattr(options, role) for role in ROLES):
            source.warn(f"column flags don't apply to {input.format}, whose fields are fixed.")
        yield from EXPORTS[input.format].read(input.sources)
        return
    for table in read_tables(source, input.format):
        # A folder or a workbook holds other tables too, such as a sheet of totals.
        optional = source.in_folder or table.source.name != source.name
        try:
            yield from table_records(table)
        except InputError as refusal:
            started = any(found is table.detection for found in source.log.detected)
            if started or not optional or source.options.strict:
                raise
            refusals.append(refusal)


def _thread_prefixes(inputs: list[_Input]) -> dict[int, str]:
    """Where several inputs number their own threads, each one's name goes before its ids."""
    threaded = {
        index: input
        for index, input in enumerate(inputs)
        if len(inputs) > 1 and _has_local_threads(input)
    }
    if len(threaded) < 2:
        return {}
    folders = short_names(list({input.sources[0].path.parent for input in threaded.values()}))
    labels = {index: _label(input, folders) for index, input in threaded.items()}
    counts = Counter(labels.values())
    return {
        index: label if counts[label] == 1 else f"{label}/{inputs[index].format}"
        for index, label in labels.items()
    }


def _label(input: _Input, folders: dict[Path, str]) -> str:
    source = input.sources[0]
    joins = EXPORTS[input.format].joins if input.format in EXPORTS else "file"
    return {"file": source.name, "folder": folders[source.path.parent], "run": input.format}[joins]


def _has_local_threads(input: _Input) -> bool:
    if input.format in EXPORTS:
        return EXPORTS[input.format].has_local_threads
    if input.format == "text":
        return False
    try:
        tables = read_tables(input.sources[0].silent(), input.format)
        return any(map(has_thread_column, tables))
    except InputError:
        return False  # the real pass will say why
