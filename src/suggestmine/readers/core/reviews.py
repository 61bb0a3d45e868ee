"""What the readers of review sites share."""

from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core.log import NO_TEXT
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_text
from suggestmine.records import Passage, Record


def make_review(
    source: Source, own_id: str | None, number: int, texts: dict[str, Any], **about: Any
) -> Iterator[Record]:
    """The review's record, unless it has no text, which is counted."""
    passages = tuple(
        Passage(field, text) for field, value in texts.items() if (text := as_text(value)).strip()
    )
    if passages:
        yield Record(source.name, own_id or str(number), passages, bool(own_id), **about)
    else:
        source.log.skip(NO_TEXT)
