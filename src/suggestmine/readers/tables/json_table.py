"""JSON of no known export: objects as rows, taken out of any envelope around them."""

from collections.abc import Iterator, Mapping
from typing import Any

from suggestmine.readers.core.json_stream import is_keyed_by_id
from suggestmine.readers.core.json_values import is_json_lines, json_values
from suggestmine.readers.core.log import BROKEN, PRIVATE, Detection
from suggestmine.readers.core.source import Source
from suggestmine.readers.tables import names
from suggestmine.readers.tables.cells import is_private
from suggestmine.readers.tables.table import Row, Table

_ENVELOPE_KEYS = frozenset(
    {"reviews", "data", "items", "results", "records", "rows", "responses", "feedback", "value"}
    | {"entries", "comments", "messages", "posts", "answers", "hits", "nodes", "edges"}
)
_ENVELOPE_DEPTH = 4


def read_json(source: Source) -> Table:
    """The table in a JSON or JSON Lines file."""
    format = "jsonl" if is_json_lines(source) else "json"
    return Table(source, Detection(source.name, format, source.encoding), _rows)


def _rows(source: Source) -> Iterator[Row]:
    for line, value in json_values(source):
        for item in _unwrapped(source, value) if isinstance(value, dict) else [value]:
            if isinstance(item, dict):
                yield line, item
            elif isinstance(item, str) or item is None:
                yield line, {"text": item}
            else:
                source.fault(line, "expected a JSON object or string", BROKEN)


def _unwrapped(source: Source, value: dict[str, Any]) -> list[Any]:
    has_body = any(isinstance(cell, str) and names.is_body(name) for name, cell in value.items())
    if has_body or is_private(value):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        columns = list(map(str, value["columns"]))  # pandas, orient="split"
        rows = value["data"]
        return [dict(zip(columns, r, strict=False)) if isinstance(r, list) else r for r in rows]
    is_envelope = any(map(_has_rows, value.values())) or any(map(is_keyed_by_id, value.values()))
    if not is_envelope and (rows := rows_of_columns(value)) is not None:
        return rows
    if is_keyed_by_id(value):
        return _with_ids(value)
    found = sorted(_enclosed(source, value, _ENVELOPE_DEPTH), key=lambda e: (not e[0], -len(e[2])))
    for _, name, others in found[1:]:
        if any(_has_prose(other) for other in others if isinstance(other, dict)):
            source.lose(
                f'only "{found[0][1]}" is read, but "{name}" holds text too. '
                "Save that as a file of its own."
            )
    return found[0][2] if found else [value]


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


def _enclosed(
    source: Source, value: dict[str, Any], depth: int
) -> Iterator[tuple[bool, str, list[Any]]]:
    """The lists in {"data": {"reviews": [...]}}, and whether each has an envelope's usual name."""
    is_row = _has_prose(value)
    has_id = any(names.role_rank("id", name) is not None for name in value)
    for name, inner in value.items():
        known = names.key_of(name) in _ENVELOPE_KEYS
        if is_row and not known:
            continue
        if is_keyed_by_id(inner) and not has_id:  # else they are a response's "q1" and "q2"
            yield known, name, _with_ids(inner)
        elif isinstance(inner, dict) and is_private(inner):
            source.log.skip(PRIVATE)
        elif isinstance(inner, dict) and depth:
            deeper = _enclosed(source, inner, depth - 1)
            yield from ((known or also, f"{name}.{path}", rows) for also, path, rows in deeper)
        elif _has_rows(inner) or (isinstance(inner, list) and known and not is_row):
            yield known, name, inner


def _with_ids(rows: dict[str, Any]) -> list[Any]:
    return [{"id": key, **row} for key, row in rows.items()]


def _has_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _has_prose(value: dict[str, Any]) -> bool:
    return any(isinstance(cell, str) and cell.count(" ") > 3 for cell in value.values())
