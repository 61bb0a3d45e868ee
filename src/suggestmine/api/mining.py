"""Mine exports into a workspace, and search one."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from suggestmine.errors import InputError
from suggestmine.pipeline.mine_options import MineOptions, pack_reference
from suggestmine.pipeline.routing import Router
from suggestmine.pipeline.run import Reading, run_stages
from suggestmine.pipeline.scorers import make_scorer
from suggestmine.pipeline.similarity import Similarity
from suggestmine.progress import QUIET, Progress
from suggestmine.readers import ReadLog, ReadOptions, read
from suggestmine.report import RENDERED_FILES, render
from suggestmine.suggestions.areas import read_areas
from suggestmine.suggestions.classifier import DEFAULT_MODEL
from suggestmine.workspace.findings import load_findings, load_origins
from suggestmine.workspace.privacy import privacy_of
from suggestmine.workspace.private_search import search_privately
from suggestmine.workspace.resume import RESUME_FILE
from suggestmine.workspace.search import Hit
from suggestmine.workspace.store import DATABASE, open_workspace, transaction
from suggestmine.workspace.summary import Summary

if TYPE_CHECKING:
    from suggestmine.pipeline.parquet_output import ParquetSummary

_LOCK = ".run.lock"


@dataclass(frozen=True)
class Finding:
    """A row of `suggestions.csv`."""

    suggestion_id: str
    source: str
    record_id: str
    field: str
    start: int
    end: int
    text: str
    kind: str | None
    score: float
    domain: str
    group_id: str
    author: str | None
    time: str | None


def mine(
    source: Any,
    output: str | Path,
    *,
    reading: ReadOptions | None = None,
    model: str | Path | None = None,
    acts_model: str | Path | None = None,
    areas: str | Path | Mapping[str, Any] | None = None,
    prevalence: float | None = None,
    threshold: float | None = None,
    thorough: bool | None = None,
    anonymise: bool | None = None,
    languages: str | None = None,
    regroup: bool = False,
    offline: bool = False,
    device: str = "cpu",
    ray: str | None = None,
    progress: Progress = QUIET,
    **reading_flags: Any,
) -> Summary:
    """Mine `source` into the workspace `output`, and write its report and tables.

    `source` is a path, a list of `Path`s, an iterable of strings or mappings, or a data frame.
    With None, the workspace is only brought in line with the options. An option left as None
    keeps its value from the workspace's last run. `ray` is a cluster's address, or "local".
    `regroup` forms the groups afresh, and carries the user's corrections over. `languages` is
    "auto", "all" or "english", and says when the multilingual pack reads other languages.
    The fields of `ReadOptions`, such as `text` and `id`, are keywords here too.
    """
    reading = replace(reading or ReadOptions(), **reading_flags)
    if source is None and reading != ReadOptions():
        raise InputError("the flags for reading need a file to read. Give it again.")
    folder, log = Path(output), ReadLog(notify=progress.say)
    options = MineOptions(
        model=pack_reference(model),
        acts_model=pack_reference(acts_model),
        thorough=thorough,
        anonymise=anonymise,
        languages=languages,
        regroup=regroup,
        areas=None if areas is None else read_areas(areas),
        prevalence=prevalence,
        threshold=threshold,
        offline=offline,
        device=device,
        ray=ray,
    )
    records = None if source is None else Reading(_name(source), read(source, reading, log), log)
    _protect_users_files(folder, source)
    with sole_use(folder, progress):
        run_stages(folder, records, options, progress)
        return render(folder)


def mine_to_parquet(
    source: Any,
    output: str | Path,
    *,
    reading: ReadOptions | None = None,
    model: str | Path | None = None,
    prevalence: float | None = None,
    threshold: float | None = None,
    thorough: bool | None = None,
    languages: str | None = None,
    offline: bool = False,
    device: str = "cpu",
    ray: str | None = None,
    progress: Progress = QUIET,
    **reading_flags: Any,
) -> "ParquetSummary":
    """Write only the findings, as Parquet partitioned by kind, in bounded memory at any size."""
    from suggestmine.pipeline.parquet_output import write_parquet

    reading = replace(reading or ReadOptions(), **reading_flags)
    folder, log = Path(output), ReadLog(notify=progress.say)
    options = MineOptions(
        thorough=thorough,
        prevalence=prevalence,
        threshold=threshold,
        offline=offline,
        device=device,
    )
    router = Router(model or DEFAULT_MODEL, options.running, languages, progress)
    records, scorer = read(source, reading, log), make_scorer(router.classifiers, None, ray)
    with sole_use(folder, progress):
        return write_parquet(folder, records, log, router, scorer, options, progress)


def findings(workspace: str | Path) -> list[Finding]:
    """A workspace's findings, with the user's corrections, in the order that they were read."""
    with open_workspace(Path(workspace)) as db, transaction(db, write=False):
        privacy = privacy_of(db)
        found = load_findings(db, load_origins(db, privacy), privacy)
    return [
        Finding(
            f.suggestion_id,
            f.origin.source,
            f.origin.record_id,
            f.field.name,
            f.start,
            f.end,
            f.text,
            f.kind,
            f.score,
            f.domain,
            f.group_id,
            f.origin.author,
            f.origin.time,
        )
        for f in found
    ]


def search(
    workspace: str | Path,
    query: str,
    *,
    kind: str | None = None,
    act: str | None = None,
    limit: int = 20,
    similar: bool = False,
    progress: Progress = QUIET,
) -> list[Hit]:
    """Texts that hold every word of `query`; with `kind`, findings of that kind that do.

    `act="solution"` also gives the solutions of threads whose question matches. With `similar`,
    `query` is a question in ordinary words, and each hit is a review or a whole thread.
    """
    with open_workspace(Path(workspace)) as db:
        if similar:
            return Similarity(progress=progress).search(db, query, kind, act, limit)
        return search_privately(db, query, kind, act, limit)


def _protect_users_files(folder: Path, source: Any) -> None:
    given = source if isinstance(source, list | tuple) else [source]
    inputs = {Path(item).resolve() for item in given if isinstance(item, Path)}
    inputs |= {Path(source).resolve()} if isinstance(source, str) else set()
    for path in (folder / name for name in RENDERED_FILES):
        if path.is_file() and (path.resolve() in inputs or not (folder / DATABASE).exists()):
            raise InputError(f"{path}: `mine` would write over it. Choose another folder with -o.")


def _name(source: Any) -> str:
    first = source[0] if isinstance(source, list | tuple) and source else None
    if isinstance(first, Path):
        return str(first)
    return str(source) if isinstance(source, str | Path) else "input"


@contextmanager
def sole_use(folder: Path, progress: Progress) -> Iterator[None]:
    """Wait for any other run. If input is refused, leave no trace of a workspace that is new."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file. Give a folder with -o.")
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.say(f"Waiting for another run in {folder} to end.")
        lock.acquire()
    is_new = not (folder / DATABASE).exists()
    try:
        yield
    except InputError:
        if is_new:
            for name in (DATABASE, RESUME_FILE):
                (folder / name).unlink(missing_ok=True)
            lock.release()
            _remove_if_unused(folder, created)
        raise
    finally:
        lock.release()


def _remove_if_unused(folder: Path, created: list[Path]) -> None:
    if created:
        (folder / _LOCK).unlink(missing_ok=True)
    for path in created:
        if not any(path.iterdir()):
            path.rmdir()
