"""Turn the files and folders that a user names into sources, each with a name of its own."""

import os
import shutil
import sys
import tempfile
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path

from suggestmine.errors import InputError
from suggestmine.readers.core.archives import is_zipped_folder, unpack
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
    """A source for each file, in the order given and once only. Folders and zips are searched."""
    files: dict[Path, bool] = {}  # whether each was found in a folder
    scratch = _Scratch()
    for path in dict.fromkeys(map(Path, paths)):
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on an overlong name
            found = _exports_in(path, str(path), [], scratch, log)
        elif is_zipped_folder(file := _file_for(path, scratch)):
            found = _exports_in_zip(file, scratch, log)
        else:
            files[file] = False
            continue
        files |= {file: True for file in found if file not in files}
    names = short_names(list(files))
    sources = [Source(file, names[file], options, log, files[file]) for file in files]
    for source in sources:
        source.scratch = scratch
    return sources


class _Scratch:
    """Temporary files, which last as long as any source of their run."""

    def __init__(self) -> None:
        self._count = 0

    @cached_property
    def _folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="suggestmine-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder).resolve()

    def place(self, name: str) -> Path:
        """A path that ends in the name and is not yet taken."""
        self._count += 1
        (folder := self._folder / str(self._count)).mkdir()
        return folder / name


def _file_for(path: Path, scratch: _Scratch) -> Path:
    """A source is read several times, so a pipe goes to a temporary file first."""
    is_stdin = str(path) == "-"
    if not is_stdin and os.path.isfile(path):  # noqa: PTH113
        return _absolute(path)
    if not is_stdin and not os.path.exists(path):  # noqa: PTH110
        shown = " ".join(str(path).split())[:300]
        raise InputError(f"{shown}: no such file or folder. Check the path.")
    copy = scratch.place("stdin" if is_stdin else path.name)
    with (
        nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb") as pipe,
        copy.open("wb") as file,
    ):
        shutil.copyfileobj(pipe, file)
    return copy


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


def _exports_in(
    folder: Path, name: str, others: list[str], scratch: _Scratch, log: ReadLog
) -> list[Path]:
    exports = []
    for file in _walk(folder):
        if file.stem.lower() in _NOTE_NAMES:
            continue
        if plain_suffix(file) in _EXPORT_SUFFIXES:
            exports.append(_absolute(file))
        elif file.suffix.lower() == ".zip" and is_zipped_folder(file):
            try:
                exports += _exports_in_zip(file, scratch, log)
            except InputError as refusal:
                log.warn(f"passed over {refusal}")
        else:
            others.append(file.name)
    if not exports:
        raise InputError(f"{name}: holds no CSV, JSON or other export. Name a file.")
    if others:
        log.warn(f"{name}: passed over {list_names(others)}, of no format that can be read.")
    return exports


def _exports_in_zip(path: Path, scratch: _Scratch, log: ReadLog) -> list[Path]:
    """Archives inside it stay shut, since each layer would multiply the limit on expansion."""
    folder = scratch.place(path.name)
    others = unpack(path, path.name, folder, _EXPORT_SUFFIXES)
    others = [name for name in others if Path(name).stem.lower() not in _NOTE_NAMES]
    return _exports_in(folder, path.name, others, scratch, log)


def _walk(top: Path) -> Iterator[Path]:
    for folder, subfolders, files in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__")))
        if {"suggestions.csv", "summary.json"} <= set(files):  # an earlier run's results
            files = [name for name in files if not _is_result(name)]
        paths = (Path(folder, name) for name in sorted(files) if not name.startswith((".", "~$")))
        yield from filter(Path.is_file, paths)


def _is_result(name: str) -> bool:
    tables = ("suggestions", "mentions", "groups", "themes", "posts", "threads")
    is_table = name.removesuffix(".csv") in tables
    return is_table or name in ("summary.json", "report.html") or ".sqlite" in name
