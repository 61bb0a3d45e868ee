"""How `train --from general` learns from a few labels of an unseen domain.

The domain is ODSM's tweets about a phone system, which no shipped pack was trained on.
"""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from suggestmine.files import write_text
from suggestmine.metrics import binary_scores
from suggestmine.progress import Progress
from suggestmine.reproduce import datasets
from suggestmine.suggestions.classifier import DEFAULT_MODEL, Classifier
from suggestmine.suggestions.examples import Example
from suggestmine.text.normalise import comparison_key, short_hash
from suggestmine.train.pack_training import train_pack
from suggestmine.train.settings import TrainSettings

_SIZES = (50, 100, 200)


def run(data: Path, output: Path, progress: Progress) -> None:
    distinct = {comparison_key(example.text): example for example in datasets.odsm_tweets(data)}
    shuffled = sorted(distinct.values(), key=lambda example: short_hash(example.text))
    yes, no = ([e for e in shuffled if e.suggestion == wanted] for wanted in (True, False))
    # One in five is a suggestion, in the labels and in the test.
    most = max(_SIZES) // 5
    test = yes[most:] + no[4 * most :][: 4 * len(yes[most:])]
    lines = [
        "| Labels | F1 | Average precision | Seconds |",
        "|---" * 4 + "|",
        f"| 0 | {_cells(test, *_predict(Classifier(), test))} | |",
    ]
    for size in _SIZES:
        said, scores, seconds = _trained(yes[: size // 5] + no[: size - size // 5], test)
        lines.append(f"| {size} | {_cells(test, said, scores)} | {seconds:.0f} |")
        progress.say(lines[-1])
    output.mkdir(parents=True, exist_ok=True)
    write_text(output / "few-labels.md", "\n".join(lines) + f"\n\n{len(test)} test tweets.\n")


def _trained(labels: Sequence[Example], test: Sequence[Example]) -> tuple[Any, Any, float]:
    with tempfile.TemporaryDirectory() as folder:
        pack, start = Path(folder, "pack"), time.perf_counter()
        train_pack(labels, pack, TrainSettings(start_from=DEFAULT_MODEL))
        seconds = time.perf_counter() - start
        return *_predict(Classifier(pack), test), seconds


def _predict(classifier: Classifier, test: Sequence[Example]) -> tuple[list[bool], list[float]]:
    found = list(classifier.predict(example.text for example in test))
    return [one.suggestion for one in found], [one.score for one in found]


def _cells(test: Sequence[Example], said: Any, scores: Any) -> str:
    measured = binary_scores([example.suggestion for example in test], said, scores)
    return f"{measured.f1.value:.3f} | {measured.average_precision.value:.3f}"
