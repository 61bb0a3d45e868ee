"""JSON of no known export: objects as rows, taken out of any envelope around them."""

from collections.abc import Iterator, Mapping
from typing import Any

from suggestmine.readers.core.json_values import is_json_lines, json_values
from suggestmine.readers.core.log import BROKEN, Detection
from suggestmine.readers.core.source import Source
from suggestmine.readers.tables import names
from suggestmine.readers.tables.table import Row, Table

_ENVELOPE_KEYS = frozenset(
    {"reviews", "data", "items", "results", "records", "rows", "responses", "feedback", "value"}
    | {"entries", "comments", "messages", "posts", "answers", "hits", "nodes", "edges"}
)
_ENVELOPE_DEPTH = 4


def read_json(source: Source) -> Table:
    """The table in a JSON or JSON Lines file."""
    format = "jsonl" if is_json_lines(source) else "json"
    return Table(source, Detection(source.name, format, source.encoding), _rows(source))


def _rows(source: Source) -> Iterator[Row]:
    for line, value in json_values(source):
        for item in _unwrapped(value) if isinstance(value, dict) else [value]:
            if isinstance(item, dict):
                yield line, item
            elif isinstance(item, str) or item is None:
                yield line, {"text": item}
            else:
                source.fault(line, "expected a JSON object or string", BROKEN)


def _unwrapped(value: dict[str, Any]) -> list[Any]:
    if any(isinstance(cell, str) and names.is_body(name) for name, cell in value.items()):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        columns = list(map(str, value["columns"]))  # pandas, orient="split"
        rows = value["data"]
        return [dict(zip(columns, r, strict=False)) if isinstance(r, list) else r for r in rows]
    if (enclosed := _enclosed(value, _ENVELOPE_DEPTH)) is not None:
        return enclosed
    if (rows := rows_of_columns(value)) is not None:
        return rows
    keyed = all(isinstance(row, dict) and any(map(str.isdigit, key)) for key, row in value.items())
    return [{"id": key, **row} for key, row in value.items()] if value and keyed else [value]


def rows_of_columns(columns: Mapping[str, Any]) -> list[Any] | None:
    """The rows of {"text": ["a", "b"]}, or of pandas's {"text": {"0": "a", "1": "b"}}."""
    values = list(columns.values())
    if not values or not all(isinstance(column, type(values[0])) for column in values):
        return None
    if isinstance(values[0], list) and len({len(column) for column in values}) == 1:
        return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]
    if isinstance(values[0], dict) and values[0] and all(str(key).isdigit() for key in values[0]):
        return [{name: cells.get(key) for name, cells in columns.items()} for key in values[0]]
    return None


def _enclosed(value: dict[str, Any], depth: int) -> list[Any] | None:
    """The rows inside {"data": {"reviews": [...]}}, unless the object is a row itself."""
    has_prose = any(isinstance(cell, str) and cell.count(" ") > 3 for cell in value.values())
    found: list[tuple[bool, int, list[Any]]] = []
    for name, inner in value.items():
        known = names.key_of(name) in _ENVELOPE_KEYS
        if isinstance(inner, dict) and depth and (known or not has_prose):
            inner = _enclosed(inner, depth - 1)
        if not isinstance(inner, list):
            continue
        has_rows = bool(inner) and isinstance(inner[0], dict)
        if (has_rows and (known or not has_prose)) or (known and not has_prose):
            found.append((known, len(inner), inner))
    return max(found, key=lambda entry: entry[:2])[2] if found else None
