"""Every finished column's figures, and the comparisons that test the paper's claims."""

from typing import Any

import numpy as np

from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.suggestions.cell_store import Outcome, Store
from suggestmine.reproduce.suggestions.corpus import SEMEVAL_SETS, Corpus
from suggestmine.reproduce.suggestions.measures import Figure, Measurer, estimate
from suggestmine.reproduce.suggestions.plan import POOLED, ROWS, Row, cells_of
from suggestmine.text.normalise import short_hash

MEAN = "mean of domains"
# (row, the row that it should beat)
CLAIMS = (
    *(
        (f"{model}-discourse", rival)
        for model in ("svm", "fasttext", "flair", "transformer")
        for rival in (model, f"{model}-smote")
    ),
    ("svm-discourse", "svm-duplicate"),
    ("svm-discourse", "svm-weights"),
    *(("sample-discourse", f"sample-{b}") for b in ("duplicate", "weights", "smote", "mixup")),
    *(("transformer", rival) for rival in ("svm", "lstm", "fasttext", "flair")),
    ("transformer-discourse", "multitask-lmote"),
    ("transformer-discourse", "literal"),
    ("literal-causal", "literal"),
)


class Results:
    """A column counts once all of its seeds are in."""

    def __init__(self, store: Store, corpus: Corpus) -> None:
        self._measurer = Measurer({k: [e.suggestion for e in v] for k, v in corpus.tests.items()})
        self.figures: dict[tuple[str, str], dict[str, Figure]] = {}
        self.notes: dict[tuple[str, str], dict[str, Any]] = {}
        for row in ROWS.values():
            for column in row.columns:
                cells = cells_of(row, column, corpus.quick)
                outcomes = [outcome for cell in cells if (outcome := store.get(cell))]
                if cells and len(outcomes) == len(cells):
                    self._add(row, column, outcomes)

    def get(self, row: str, column: str, measure: str) -> Figure | None:
        if column == MEAN:
            parts = [part for d in DOMAINS if (part := self.get(row, d, measure)) is not None]
            return np.mean(parts, axis=0) if len(parts) == len(DOMAINS) else None
        return self.figures.get((row, column), {}).get(measure)

    def difference(self, row: str, rival: str, column: str, measure: str) -> Figure | None:
        ours, theirs = self.get(row, column, measure), self.get(rival, column, measure)
        return None if ours is None or theirs is None else ours - theirs

    def as_json(self) -> dict[str, Any]:
        """By "row/column"; each measure is [value, low, high]."""
        return {
            f"{row}/{column}": self.notes.get((row, column), {})
            | {name: [round(v, 3) for v in vars(estimate(f)).values()] for name, f in own.items()}
            for (row, column), own in self.figures.items()
        }

    def _add(self, row: Row, column: str, outcomes: list[Outcome]) -> None:
        self.notes[row.name, column] = {"seeds": len(outcomes), **outcomes[0].notes}
        slices: dict[str, tuple[str, ...]] = {column: DOMAINS if column == POOLED else (column,)}
        if row.is_one_model:
            slices = {name: (name,) for name in (*DOMAINS, *SEMEVAL_SETS)} | slices
        for name, sets in slices.items():
            if set(sets) <= set(outcomes[0].answers):
                seeds = [{own: outcome.answers[own] for own in sets} for outcome in outcomes]
                salt = int(short_hash(row.name, name), 16)  # each row's seeds are resampled apart
                self.figures[row.name, name] = self._measurer.figures(seeds, salt)
