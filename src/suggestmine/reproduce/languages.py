"""Measure `predict`, with its defaults, on the test sets in other languages."""

from collections.abc import Callable, Sequence
from pathlib import Path

from suggestmine.files import write_text
from suggestmine.metrics import binary_scores
from suggestmine.progress import Progress
from suggestmine.reproduce import language_tests
from suggestmine.reproduce.language_tests import Row
from suggestmine.suggestions.classifier import Prediction
from suggestmine.text.normalise import short_hash

Predict = Callable[[list[str]], list[Prediction]]
Measure = Callable[[Row, Prediction], tuple[bool, bool]]  # the truth, and what we said

_QUICK_ROWS = 800
_MEASURES: dict[str, Measure] = {
    "a need": lambda row, said: (row.asks or row.complains, bool(said.natures)),
    "a wish": lambda row, said: (row.asks, "wish" in said.natures),
    "a fault": lambda row, said: (row.complains, "fault" in said.natures),
    "a request": lambda row, said: (row.asks, said.kind == "request"),
}
_SETS = {
    "French, Samsung Health": (language_tests.french, ("a need", "a wish", "a fault")),
    "Arabic app reviews": (language_tests.arabic, ("a need", "a wish", "a fault")),
    "German consultations": (language_tests.german, ("a request",)),
}


def run(data: Path, output: Path, predict: Predict, progress: Progress, *, quick: bool) -> None:
    """`quick` takes a fixed random sample of each set."""
    lines = ["| Set | Rows | Finding | Positives | Precision | Recall | F1 |", "|---" * 7 + "|"]
    for number, (name, (load, measures)) in enumerate(_SETS.items(), 1):
        rows = sorted(load(data), key=lambda row: short_hash("sample", row.text))
        rows = rows[:_QUICK_ROWS] if quick else rows
        said = predict([row.text for row in rows])
        lines += [f"| {name} | {len(rows):,} | {_cells(each, rows, said)} |" for each in measures]
        progress.step("Measuring", number, len(_SETS))
    progress.say("\n".join(lines))
    output.mkdir(parents=True, exist_ok=True)
    write_text(output / "languages.md", "\n".join(lines) + "\n")


def _cells(measure: str, rows: Sequence[Row], said: Sequence[Prediction]) -> str:
    truth, ours = zip(*map(_MEASURES[measure], rows, said), strict=True)
    scores = binary_scores(truth, ours, ours)
    rates = f"{scores.precision.value:.3f} | {scores.recall.value:.3f} | {scores.f1}"
    return f"{measure} | {sum(truth):,} | {rates}"
