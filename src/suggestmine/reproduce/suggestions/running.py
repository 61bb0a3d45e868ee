"""Run the cells that are not yet cached, then write the tables."""

import json
import time
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from suggestmine.errors import InputError, require_extra
from suggestmine.files import write_text
from suggestmine.progress import QUIET, Progress
from suggestmine.reproduce.suggestions.cell_store import Store
from suggestmine.reproduce.suggestions.plan import (
    ANALYSIS,
    PACK_MODELS,
    TABLES,
    Cell,
    all_cells,
    chosen,
)
from suggestmine.suggestions.classifier import Classifier

if TYPE_CHECKING:
    from suggestmine.reproduce.suggestions.corpus import Corpus

_LIBRARIES = ("torch", "fasttext", "gensim", "imblearn", "simplemma", "symspellpy", "wordcloud")


def run(
    data: Path,
    output: Path,
    *,
    quick: bool = False,
    only: Sequence[str] = (),
    progress: Progress = QUIET,
) -> None:
    """Fill `output` with results.md, results.json and the cache that a later run resumes from.

    `only` holds patterns of cells, as `row/column/seed` or its start, or "analysis" or "tables".
    The quick subset goes to a folder of its own inside `output`.
    """
    require_extra("reproduce", *_LIBRARIES)
    from suggestmine.reproduce.suggestions.analysis import analyse
    from suggestmine.reproduce.suggestions.corpus import Corpus
    from suggestmine.reproduce.suggestions.results import Results
    from suggestmine.reproduce.suggestions.tables import markdown

    cells = all_cells(quick)
    wanted = set(chosen([*(cell.name for cell in cells), ANALYSIS, TABLES], only))
    corpus = Corpus(data, quick)
    output = output / "quick" if quick else output
    private = _private_folder(output)
    store = Store(output / "scores.jsonl")

    analysis_file = output / "analysis.json"
    analysis = _read_analysis(analysis_file)
    if ANALYSIS in wanted and analysis.get("pack") != (pack := Classifier("paper").fingerprint):
        progress.say("SAGE and attention")
        analysis = {"pack": pack, **analyse(corpus, output, private)}
        _write_json(analysis_file, analysis)

    pending = [cell for cell in cells if cell.name in wanted and not _is_cached(cell, store)]
    _run_cells(_runnable(pending, progress), corpus, store, private, progress)

    results = Results(store, corpus)
    _write_json(output / "results.json", results.as_json())
    write_text(output / "results.md", markdown(results, analysis, quick))
    done = sum(store.get(cell) is not None for cell in cells)
    progress.say(f"{done} of {len(cells)} cells are done. The tables: {output / 'results.md'}")


def _run_cells(
    cells: list[Cell], corpus: "Corpus", store: Store, private: Path, progress: Progress
) -> None:
    from suggestmine.reproduce.suggestions.experiment import Experimenter
    from suggestmine.reproduce.suggestions.pack_cells import PackBuilder

    builder = PackBuilder(corpus, private, progress)
    experimenter = Experimenter(corpus, builder.encoder, progress)
    for number, cell in enumerate(cells, 1):
        progress.say(f"Cell {number} of {len(cells)}: {cell.name}")
        started, model = time.process_time(), cell.row.recipe.model
        outcome = builder.run(model) if model in PACK_MODELS else experimenter.run(cell)
        outcome.notes["core_seconds"] = round(time.process_time() - started, 1)
        store.put(cell, outcome)


def _is_cached(cell: Cell, store: Store) -> bool:
    outcome = store.get(cell)
    if outcome and cell.row.name == "paper":  # the one model that no recipe here fixes
        return bool(outcome.notes["pack"] == Classifier("paper").fingerprint)
    return outcome is not None


def _runnable(cells: list[Cell], progress: Progress) -> list[Cell]:
    others = [cell for cell in cells if cell.row.recipe.model != "flair"]
    if len(others) == len(cells) or find_spec("flair"):
        return cells
    progress.say(
        f"Leaving out {len(cells) - len(others)} FLAIR cells: flair is not installed. "
        "It needs an environment of its own; see docs/reproduce.md."
    )
    return others


def _private_folder(output: Path) -> Path:
    """For what must not be committed with the results: trained packs, and quoted sentences."""
    folder = output / "private"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_text(folder / ".gitignore", "*\n")
    except OSError as error:
        raise InputError(
            f"{output}: can't be written ({error.strerror}). Give another output folder."
        ) from error
    return folder


def _read_analysis(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _write_json(path: Path, entries: dict[str, Any]) -> None:
    lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")
