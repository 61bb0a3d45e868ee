"""The rows and texts of pandas, Polars and Arrow frames, with none of them imported."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from suggestmine.errors import InputError
from suggestmine.readers.core.values import as_text
from suggestmine.readers.tables.table import unique_names

_BATCH_ROWS = 1024


def items_of(data: Any) -> Iterator[Any]:
    """A frame's rows as mappings, or the items of anything else, with None for what is missing.
    A lone string or path is one item."""
    for item in [data] if isinstance(data, str | Path) else unframed(data):
        if isinstance(item, Mapping):
            yield {name: _present(cell) for name, cell in item.items()}
        else:
            yield _present(item)


def texts_of(data: Any, column: str | None = None) -> Iterator[str | None]:
    """Of a row, the text is in `column`, or else in its only column or the one called "text"."""
    if hasattr(data, "itertuples") and len(data.columns) == 1:
        data = data.reset_index(drop=True)  # or a named index would be a second column
    for item in items_of(data):
        value = _cell(item, column) if isinstance(item, Mapping) else item
        yield value if value is None or isinstance(value, str) else as_text(value)


def unframed(objects: Any) -> Iterable[Any]:
    if hasattr(objects, "itertuples"):  # pandas
        if any(objects.index.names):  # a named index is a column that was set aside
            objects = objects.reset_index(allow_duplicates=True)
        names = unique_names(map(str, objects.columns))
        rows = objects.itertuples(index=False, name=None)
        return (dict(zip(names, row, strict=True)) for row in rows)
    if hasattr(objects, "iter_rows"):  # Polars
        return objects.iter_rows(named=True)
    if hasattr(objects, "to_batches"):  # Arrow
        return (row for batch in objects.to_batches(_BATCH_ROWS) for row in batch.to_pylist())
    return objects.to_pylist() if hasattr(objects, "to_pylist") else objects


def _present(value: Any) -> Any:
    is_scalar = not isinstance(value, Iterable)
    return None if is_scalar and not as_text(value) else value


def _cell(row: Mapping[Any, Any], column: str | None) -> Any:
    if column is None and len(row) == 1:
        return next(iter(row.values()))
    for name, value in row.items():
        if str(name).casefold() == (column or "text").casefold():
            return value
    found = ", ".join(map(str, row))
    raise InputError(f'no column "{column or "text"}". Found: {found}. Pick one with text=.')
