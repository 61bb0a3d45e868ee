"""Simple line-based inputs: a list that a user typed, and the JSON Lines that filters take."""

from collections.abc import Iterator
from dataclasses import dataclass

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import ReadLog
from suggestmine.readers.core.paths import PathLike, find_sources
from suggestmine.readers.core.read_options import ReadOptions
from suggestmine.readers.core.source import Source


@dataclass(frozen=True)
class TextLine:
    id: object  # as given, or else the item's number, from 1
    text: str
    question: str | None


def read_lines(path: PathLike) -> Iterator[str]:
    return (line for source in _sources(path) for line in source.lines())


def read_texts(path: PathLike) -> Iterator[TextLine]:
    """Objects with "text". Any fault is refused, since output must match input line for line."""
    number = 0
    for source in _sources(path):
        for line, item in json_objects(source):
            number += 1
            fields = {name.lower(): value for name, value in item.items()}
            text, question = fields.get("text", 0), fields.get("question")
            if not isinstance(text, str | None):
                raise source.error(f'line {line}: no "text" string. Give {{"id", "text"}} objects.')
            asked = question if isinstance(question, str) else None
            yield TextLine(fields.get("id", number), text or "", asked)


def _sources(path: PathLike) -> list[Source]:
    return find_sources([path], ReadOptions(strict=True), ReadLog())
