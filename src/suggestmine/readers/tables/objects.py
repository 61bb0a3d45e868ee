"""Input from Python: strings, mappings and data frames."""

import json
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from suggestmine.readers.core.log import BROKEN, Detection
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_text
from suggestmine.readers.tables.cells import flat_rows
from suggestmine.readers.tables.frames import unframed
from suggestmine.readers.tables.json_table import rows_of_columns
from suggestmine.readers.tables.table import Hints, Row, Table


def read_objects(source: Source, objects: Any) -> Table:
    """The table in an iterable or a pandas, Polars or Arrow frame."""
    items = _items(source, objects)
    first = next(items, None)
    if first is None:
        return Table(source, Detection(source.name, "python"), lambda _: iter(()))
    strings = not isinstance(first[1], Mapping)
    hints = Hints(text=["text"], only_text=True) if strings else Hints()
    kept = _Kept(flat_rows(source, _rows(source, chain([first], items))))
    return Table(source, Detection(source.name, "python"), kept.rows, hints=hints)


class _Kept:
    """Rows that may come only once, in a temporary file for as many passes as are needed."""

    def __init__(self, rows: Iterator[Row]) -> None:
        self._coming = rows
        self._file = tempfile.SpooledTemporaryFile(1 << 22, "w+", encoding="ascii")  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def rows(self, _: Source) -> Iterator[Row]:
        for row in self._coming:
            self._file.write(json.dumps(row) + "\n")
        self._file.seek(0)
        return (tuple(json.loads(line)) for line in self._file)


def _items(source: Source, objects: Any) -> Iterator[tuple[int, Any]]:
    objects = unframed(objects)
    if isinstance(objects, Mapping):
        objects = rows_of_columns(objects) or [objects]
    if not isinstance(objects, Iterable) or isinstance(objects, bytes):
        raise source.error(
            f"can't read a value of type {type(objects).__name__}. "
            "Pass a path, a data frame, or an iterable of strings or mappings."
        )
    items = (item._asdict() if hasattr(item, "_asdict") else item for item in objects)
    return enumerate(items, 1)


def _rows(source: Source, items: Iterable[tuple[int, Any]]) -> Iterator[Row]:
    for number, item in items:
        if isinstance(item, Mapping):
            yield number, dict(item)
        elif isinstance(item, str | bytes) or not as_text(item):
            yield number, {"text": item}
        else:
            source.fault(number, f"a {type(item).__name__} is no string or mapping", BROKEN)
