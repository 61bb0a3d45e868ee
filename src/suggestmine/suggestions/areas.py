"""Sort findings into a user's own areas, by how close each is to an area's description."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from suggestmine.encoder.weights import Floats
from suggestmine.errors import InputError
from suggestmine.suggestions.kinds import OTHER_DOMAIN

MAX_AREAS = 500
_MIN_SIMILARITY = 0.45
_NAME_END = re.compile(r":|\t|\s[-–—=|]\s")
_TABLES = (".csv", ".tsv", ".xlsx", ".ods", ".jsonl")
_HEADERS = ("name", "area", "areas")


def read_areas(areas: str | Path | Mapping[str, str]) -> dict[str, str]:
    """From lines of "name: description", a table of those two columns, or a JSON object."""
    pairs = list(areas.items()) if isinstance(areas, Mapping) else _pairs(Path(areas))
    where = "areas" if isinstance(areas, Mapping) else areas
    named = {str(name).strip(): str(about or "").strip() for name, about in pairs}
    if not 0 < len(pairs) <= MAX_AREAS or "" in named:
        raise InputError(f'{where}: give 1 to {MAX_AREAS} areas, each as "name: description".')
    if len({name.lower() for name in named}) < len(pairs):
        raise InputError(f"{where}: an area is named twice. Give each name once.")
    return named


class AreaSorter:
    def __init__(self, areas: Mapping[str, str], embed: Callable[[Sequence[str]], Floats]) -> None:
        self._names = [*areas, OTHER_DOMAIN]
        # An area is as close as its nearest part: "Food: meals, drinks" is about drinks too.
        parts = [
            (number, text)
            for number, (name, about) in enumerate(areas.items())
            for text in dict.fromkeys([name, *filter(str.strip, re.split(r"[,;]", about))])
        ]
        self._whole = embed([f"{name}: {about}" for name, about in areas.items()])
        self._parts = embed([text for _, text in parts])
        self._starts = np.flatnonzero(np.diff([number for number, _ in parts], prepend=-1))

    def sort(self, vectors: Floats) -> list[str]:
        nearest_part = np.maximum.reduceat(vectors @ self._parts.T, self._starts, axis=1)
        similarity = (vectors @ self._whole.T + nearest_part) / 2
        none_fits = np.full((len(vectors), 1), _MIN_SIMILARITY)
        return [self._names[n] for n in np.hstack([similarity, none_fits]).argmax(axis=1)]


def _pairs(path: Path) -> list[tuple[str, str]]:
    from suggestmine.readers import read_rows
    from suggestmine.readers.core.lines import read_lines

    if path.suffix.lower() in _TABLES:
        rows = [{k.strip().lower(): v for k, v in row.items()} for _, row in read_rows(path)]
        return [_from_row(path, row) for row in rows]
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Give a file of areas.")
    # A description may stand indented under its name.
    joined = re.sub(r":[ \t]*[\r\n]+[ \t]+(?!- )", ": ", "".join(read_lines(path)))
    lines = [line.strip() for line in joined.splitlines()]
    if path.suffix.lower() == ".json":
        try:
            parsed = json.loads("".join(lines))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: not valid JSON ({error}). Mend it.") from error
        if isinstance(parsed, dict):
            return list(parsed.items())
        return [_from_row(path, row) for row in (parsed if isinstance(parsed, list) else [parsed])]
    kept = [line.removeprefix("- ") for line in lines if line and not line.startswith("#")]
    return [(name, "".join(rest)) for name, *rest in (_NAME_END.split(line, 1) for line in kept)]


def _from_row(path: Path, row: object) -> tuple[str, str]:
    if isinstance(row, dict) and (header := next((h for h in _HEADERS if h in row), None)):
        return row[header], row.get("description", "")
    raise InputError(f'{path}: each area needs a "name" and a "description". Add that header.')
