"""Sort findings into a user's own areas, by how close each is to a description or an example.

An area is kept as text: its description, then a line for each example.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.errors import InputError
from suggestmine.readers import items_of, read_rows
from suggestmine.readers.core.lines import read_lines
from suggestmine.suggestions.kinds import OTHER_DOMAIN

MAX_AREAS = 500
_MARGIN = 0.1  # over the needs pack's floor; chosen on its held-out sets
_NAME_END = re.compile(r":|\t|\s[-–—=|]\s")
_TABLES = (".csv", ".tsv", ".xlsx", ".ods", ".jsonl")
_HEADERS = ("name", "area", "areas")


def read_areas(areas: Any) -> dict[str, str]:
    """From lines of "name: description", a table or frame of those columns, or a mapping."""
    where = areas if isinstance(areas, str | Path) else "areas"
    if isinstance(areas, str | Path):
        pairs = _pairs(Path(areas))
    elif isinstance(areas, Mapping):
        pairs = list(areas.items())
    else:
        pairs = [_from_row(where, row) for row in items_of(areas)]
    named = {str(name or "").strip(): _as_lines(about) for name, about in pairs}
    if not 0 < len(pairs) <= MAX_AREAS or "" in named:
        raise InputError(f'{where}: give 1 to {MAX_AREAS} areas, each as "name: description".')
    if len({name.lower() for name in named}) < len(pairs):
        raise InputError(f"{where}: an area is named twice. Give each name once.")
    return named


class AreaSorter:
    """Two texts are compared both as needs and, through `project`, as themes."""

    def __init__(
        self,
        areas: Mapping[str, str],
        embed: Callable[[Sequence[str]], Floats],
        project: Callable[[Floats], Floats],
        floor: float,
    ) -> None:
        self._names, self._project, self._floor = [*areas, OTHER_DOMAIN], project, floor + _MARGIN
        parts = [_parts(name, about) for name, about in areas.items()]
        vectors = embed([text for own in parts for text in own])
        self._starts = np.cumsum([0, *map(len, parts[:-1])])
        self._parts = self._both(vectors)
        self._whole = self._both(unit_rows(np.add.reduceat(vectors, self._starts)))

    def sort(self, vectors: Floats) -> list[str]:
        """Half by an area's nearest part: "Food: meals, drinks" is about drinks too."""
        points = self._both(vectors)
        nearest_part = np.maximum.reduceat(points @ self._parts.T, self._starts, axis=1)
        similarity = (points @ self._whole.T + nearest_part) / 2
        none_fits = np.full((len(vectors), 1), self._floor)
        return [self._names[n] for n in np.hstack([similarity, none_fits]).argmax(axis=1)]

    def _both(self, vectors: Floats) -> Floats:
        return unit_rows(np.hstack([vectors, self._project(vectors)]))


def _parts(name: str, about: str) -> list[str]:
    description, *examples = about.split("\n")
    parts = (name, *re.split(r"[,;]", description), *examples)
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))


def _as_lines(about: Any) -> str:
    """From a description, a list of examples, or a mapping that has both."""
    if not isinstance(about, Mapping):
        is_list = isinstance(about, Iterable) and not isinstance(about, str)
        about = {"examples" if is_list else "description": about}
    examples = about.get("examples", about.get("example"))
    if not isinstance(examples, Iterable) or isinstance(examples, str):
        examples = re.split(r"[\n|;]", str(examples or ""))
    lines = [about.get("description") or "", *filter(None, examples)]
    return "\n".join(" ".join(str(line).split()) for line in lines).rstrip()


def _pairs(path: Path) -> list[tuple[str, Any]]:
    if path.suffix.lower() in _TABLES:
        return [_from_row(path, row) for _, row in read_rows(path)]
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Give a file of areas.")
    # A description may stand indented under its name.
    joined = re.sub(r":[ \t]*[\r\n]+[ \t]+(?!- )", ": ", "".join(read_lines(path)))
    lines = joined.splitlines()
    if path.suffix.lower() == ".json":
        try:
            parsed = json.loads("".join(lines))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: not valid JSON ({error}). Mend it.") from error
        if isinstance(parsed, dict):
            return list(parsed.items())
        return [_from_row(path, row) for row in (parsed if isinstance(parsed, list) else [parsed])]
    return _from_lines([line for line in lines if line.strip()[:1] not in ("", "#")])


def _from_lines(lines: list[str]) -> list[tuple[str, Any]]:
    """A bullet that is indented under an area is an example of it."""
    pairs: list[tuple[str, Any]] = []
    depth = 0
    for line in lines:
        text, indent = line.strip().removeprefix("- "), len(line) - len(line.lstrip())
        if pairs and indent > depth and line.lstrip().startswith("- "):
            pairs[-1][1]["examples"].append(text.strip('"“”'))
        elif text.lower() != "areas:":
            name, *rest = _NAME_END.split(text, maxsplit=1)
            pairs.append((name, {"description": "".join(rest), "examples": []}))
            depth = indent
    return pairs


def _from_row(where: object, row: object) -> tuple[str, Any]:
    cells = {str(k).strip().lower(): v for k, v in row.items()} if isinstance(row, dict) else {}
    if header := next((header for header in _HEADERS if header in cells), None):
        return cells[header], cells
    raise InputError(f'{where}: each area needs a "name" and a "description". Add that header.')
