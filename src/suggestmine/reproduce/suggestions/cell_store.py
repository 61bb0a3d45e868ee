"""The cache of finished cells: scores by test set and row, with no text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from suggestmine.errors import InputError
from suggestmine.files import write_text
from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.suggestions.plan import Cell
from suggestmine.reproduce.suggestions.published import paper_prevalence
from suggestmine.suggestions.calibration import Calibration, logit

NO_DOMAIN = "-"
_ODDS_UNIT = 1000


@dataclass(frozen=True)
class Answers:
    """One test set's, in the order of its file, whose hash is pinned. Odds are in thousandths."""

    odds: list[int]
    domains: str  # each row's predicted domain, as its index in DOMAINS
    cut: int  # the threshold that validation data gives for this set's share of suggestions
    paper_cut: int | None  # and for their share in the paper's own test set

    @classmethod
    def of(
        cls, test_set: str, odds: ArrayLike, domains: Sequence[str], calibration: Calibration
    ) -> "Answers":
        def cut(prevalence: float) -> int:
            shift = logit(prevalence) - logit(calibration.prevalence) + calibration.intercept
            at = (logit(calibration.threshold(prevalence)) - shift) / calibration.slope
            return round(at * _ODDS_UNIT)

        return cls(
            np.rint(np.asarray(odds) * _ODDS_UNIT).astype(int).tolist(),
            "".join(str(DOMAINS.index(d)) if d in DOMAINS else NO_DOMAIN for d in domains),
            cut(0.1 if test_set == "semeval-a" else 0.5),
            cut(paper_prevalence(test_set)) if test_set in DOMAINS else None,
        )


@dataclass(frozen=True)
class Outcome:
    answers: dict[str, Answers]
    notes: dict[str, Any] = field(default_factory=dict)


class Store:
    """A line for each cell, so that a finished cell is a one-line change."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._cells: dict[str, tuple[str, Outcome]] = {}
        lines = path.read_bytes().splitlines() if path.exists() else []
        for number, line in enumerate(lines, 1):
            try:
                stored = json.loads(line)
                answers = {name: Answers(**own) for name, own in stored["answers"].items()}
                self._cells[stored["cell"]] = stored["key"], Outcome(answers, stored["notes"])
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise InputError(
                    f"{path}, line {number}: not a cell's scores. Delete that line to run it again."
                ) from error

    def get(self, cell: Cell) -> Outcome | None:
        key, outcome = self._cells.get(cell.name, ("", None))
        return outcome if key == cell.key else None

    def put(self, cell: Cell, outcome: Outcome) -> None:
        self._cells[cell.name] = cell.key, outcome
        lines = (
            json.dumps({"cell": name, "key": key, **_fields(stored)}, separators=(",", ":"))
            for name, (key, stored) in sorted(self._cells.items())
        )
        write_text(self._path, "\n".join(lines) + "\n")


def _fields(outcome: Outcome) -> dict[str, Any]:
    return {"notes": outcome.notes, "answers": {k: vars(v) for k, v in outcome.answers.items()}}
