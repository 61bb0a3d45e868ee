"""Rows as flat text, without what is marked as not public."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import PRIVATE
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import YES, as_text
from suggestmine.readers.tables.names import key_of
from suggestmine.readers.tables.table import Row

_NO = frozenset({"false", "0", "0.0", "no", "n", "f"})
_NOT_PUBLIC = frozenset({"private", "internal", "confidential", "restricted", "internal note"})
# A field's name, and the values with which it keeps its object from the public.
_MARKS = {
    **dict.fromkeys(("public", "jsdpublic", "publiccomment"), _NO),
    **dict.fromkeys(("private", "internal", "confidential", "privatenote", "internalnote"), YES),
    **dict.fromkeys(("visibility", "privacy"), _NOT_PUBLIC),
    "visibilitytype": frozenset({"role", "group"}),  # Jira
    "parttype": frozenset({"note"}),  # Intercom
}


def flat_rows(source: Source, rows: Iterable[Row]) -> Iterator[Row]:
    """Every cell as text, with nested fields named by their path: "user.name"."""
    return ((line, _flattened(cells, source, 0)) for line, cells in rows)


def is_private(cells: Mapping[Any, Any]) -> bool:
    """Whether one of its fields marks the row or object as not public."""
    marks = _marks_among(tuple(cells))
    return any(as_text(cells[name]).strip().lower() in values for name, values in marks)


@lru_cache(maxsize=256)
def _marks_among(names: tuple[Any, ...]) -> list[tuple[Any, frozenset[str]]]:
    keys = ((name, key_of(str(name)).removeprefix("is")) for name in names)
    return [(name, _MARKS[key]) for name, key in keys if key in _MARKS]


def _flattened(cells: Mapping[Any, Any], source: Source, depth: int) -> dict[str, str]:
    if depth > limits.MAX_JSON_DEPTH:
        raise source.error(f"fields nest deeper than {limits.MAX_JSON_DEPTH} levels. Flatten them.")
    flat: dict[str, str] = {}
    for key, value in cells.items():
        name = key if type(key) is str and key.isascii() else as_text(key)
        if type(value) is str and value.isascii():
            flat[name] = value
            continue
        if isinstance(value, list) and any(isinstance(item, Mapping) for item in value):
            value = dict(enumerate(value))
        if not isinstance(value, Mapping):
            flat[name] = as_text(value)
            continue
        nested = _flattened(value, source, depth + 1)
        # A private account or repository has no words to keep back, only a name.
        if is_private(nested) and any(" " in text.strip() for text in nested.values()):
            source.log.skip(PRIVATE)
        else:
            flat.update((f"{name}.{inner}", text) for inner, text in nested.items())
    return flat
