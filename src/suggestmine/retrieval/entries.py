"""What a search needs to know of a text: a vector for its meaning, and a count of its words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.embedder import Embedder, unit_rows
from suggestmine.encoder.locating import DEFAULT_ENCODER
from suggestmine.encoder.weights import Floats
from suggestmine.text.normalise import words

# Raise the number when an entry is made in another way, so that stored ones are made again.
MODEL = f"{DEFAULT_ENCODER.name}@{DEFAULT_ENCODER.revision}/1"
TERM = np.dtype([("hash", "<u4"), ("count", "u1")])
_CHARS_EMBEDDED = 800  # a question says what it is about at its start


class Document(NamedTuple):
    """A thread, a review or a query."""

    title: str
    text: str
    replies: str = ""  # their words can be found, but they are not what was asked


@dataclass(frozen=True)
class Entry:
    vector: Floats
    terms: NDArray[np.void]  # of `TERM`; a word that only replies hold has the count 0


def make_entries(documents: Sequence[Document], embedder: Embedder) -> list[Entry]:
    """A title counts twice: alone, and with its text."""
    pairs = [(title, f"{title}\n{text}".strip()) for title, text, _ in documents]
    pairs = [((title or both)[:_CHARS_EMBEDDED], both[:_CHARS_EMBEDDED]) for title, both in pairs]
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    meanings = dict(zip(texts, embedder.embed(texts), strict=True))
    vectors = unit_rows(np.array([meanings[title] + meanings[both] for title, both in pairs]))
    return list(map(Entry, vectors, map(count_terms, documents)))


def count_terms(document: Document) -> NDArray[np.void]:
    counts = dict.fromkeys(_hashes(document.replies), 0)
    counts |= Counter(_hashes(f"{document.title} {document.title} {document.text}"))
    return np.array([(term, min(count, 255)) for term, count in counts.items()], TERM)


def _hashes(text: str) -> list[int]:
    return [crc32(word.encode("utf-8", "replace")) for word in words(text)]
