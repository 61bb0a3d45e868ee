"""Read exports as people get them, and account for every row."""

from suggestmine.readers.core.log import Detection, ReadLog
from suggestmine.readers.core.read_options import ReadOptions
from suggestmine.readers.reading import read, read_rows, read_threads
from suggestmine.readers.tables.frames import items_of, texts_of

__all__ = [
    "Detection",
    "ReadLog",
    "ReadOptions",
    "items_of",
    "read",
    "read_rows",
    "read_threads",
    "texts_of",
]
