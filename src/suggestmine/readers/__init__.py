"""Read exports as people get them, and account for every row."""

from suggestmine.readers.core.log import Detection, ReadLog
from suggestmine.readers.core.read_options import ReadOptions
from suggestmine.readers.reading import read, read_rows, read_threads

__all__ = ["Detection", "ReadLog", "ReadOptions", "read", "read_rows", "read_threads"]
