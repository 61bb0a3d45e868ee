"""Turn the files and folders that a user names into sources, each with a name of its own."""

import os
import shutil
import sys
import tempfile
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from suggestmine.errors import InputError
from suggestmine.readers.core.log import ReadLog, list_names
from suggestmine.readers.core.read_options import ReadOptions
from suggestmine.readers.core.source import Source, plain_suffix
from suggestmine.text.normalise import encodable

PathLike = str | os.PathLike[str]

_EXPORT_SUFFIXES = frozenset(
    {"", ".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".xml", ".mbox", ".mbx"}
    | {".eml", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".parquet", ".pq"}
)
_NOTE_NAMES = frozenset({"readme", "license", "licence", "copying", "notice", "_success"})


def find_sources(paths: Sequence[PathLike], options: ReadOptions, log: ReadLog) -> list[Source]:
    """A source for each file, in the order given and once only. Folders are searched."""
    files: dict[Path, bool] = {}
    piped: list[Source] = []
    for path in dict.fromkeys(map(Path, paths)):
        if str(path) == "-":
            piped.append(_spooled(sys.stdin.buffer, "stdin", options, log))
        elif os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on an overlong name
            files |= {file: True for file in _exports_in(path, log) if file not in files}
        elif os.path.isfile(path):  # noqa: PTH113
            files[_absolute(path)] = False
        elif os.path.exists(path):  # noqa: PTH110 - a pipe, as from <(command)
            with path.open("rb") as pipe:
                piped.append(_spooled(pipe, path.name, options, log))
        else:
            shown = " ".join(str(path).split())[:300]
            raise InputError(f"{shown}: no such file or folder. Check the path.")
    names = short_names(list(files))
    return [Source(file, names[file], options, log, files[file]) for file in files] + piped


def short_names(paths: list[Path]) -> dict[Path, str]:
    """Each path's last part, with as many folders before it as tell it from the others."""
    names: dict[Path, str] = {}
    for depth in range(1, max((len(path.parts) for path in paths), default=0) + 1):
        tails = {path: "/".join(path.parts[-depth:]) for path in paths if path not in names}
        counts = Counter(tails.values())
        names |= {path: tail for path, tail in tails.items() if counts[tail] == 1}
    # A file name need not be valid Unicode, but what we write must be.
    return {path: encodable(name) for path, name in names.items()}


def _absolute(path: Path) -> Path:
    """Unlike `resolve`, this keeps the name of a symbolic link."""
    return path.parent.resolve() / path.name


def _exports_in(folder: Path, log: ReadLog) -> list[Path]:
    exports, others = [], []
    for file in _walk(folder):
        if file.stem.lower() in _NOTE_NAMES:
            continue
        if plain_suffix(file) in _EXPORT_SUFFIXES:
            exports.append(_absolute(file))
        else:
            others.append(file.name)
    if not exports:
        raise InputError(f"{folder}: the folder holds no CSV, JSON or other export. Name a file.")
    if others:
        log.warn(f"{folder}: passed over {list_names(others)}, of no format that can be read.")
    return exports


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, files in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__")))
        if {"suggestions.csv", "summary.json"} <= set(files):  # an earlier run's results
            files = [name for name in files if not _is_result(name)]
        paths = (Path(folder, name) for name in sorted(files) if not name.startswith((".", "~$")))
        yield from filter(Path.is_file, paths)


def _is_result(name: str) -> bool:
    results = ("suggestions.csv", "groups.csv", "posts.csv", "threads.csv", "summary.json")
    return name in results or name == "report.html" or ".sqlite" in name


def _spooled(stream: IO[bytes], name: str, options: ReadOptions, log: ReadLog) -> Source:
    """Detection and joins read a source twice, so a pipe goes to a temporary file first."""
    descriptor, path = tempfile.mkstemp(prefix="suggestmine-")
    source = Source(Path(path), name, options, log)
    weakref.finalize(source, os.unlink, path)
    with os.fdopen(descriptor, "wb") as file:
        shutil.copyfileobj(stream, file)
    return source
