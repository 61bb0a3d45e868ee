"""Oversample labelled sentences, and train a pack on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from suggestmine.encoder.runtime import RunOptions
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.classifier import DEFAULT_MODEL, Classifier
from suggestmine.suggestions.examples import Example, LabelledData
from suggestmine.train.card import TrainResult
from suggestmine.train.oversampling import MARKERS, Judge, ngram_judge, oversample
from suggestmine.train.settings import TrainSettings
from suggestmine.workspace.training_data import load_labelled


@dataclass(frozen=True)
class AugmentedRow:
    """A given row, or a new text with the row and the operation that it came from."""

    id: str
    text: str
    suggestion: bool
    kind: str | None
    domain: str | None
    question: str | None
    operation: str | None = None  # "swap", "crop_head" or "crop_tail"
    marker: str | None = None
    parent_id: str | None = None
    parent: str | None = None


def augment(
    data: LabelledData,
    *,
    baseline: Judge | str | Path | None = None,
    markers: Sequence[str] = MARKERS,
    swap: bool = True,
    crop: bool = True,
    prune_swaps: bool = False,
    offline: bool = False,
    progress: Progress = QUIET,
) -> list[AugmentedRow]:
    """The given rows, then the new ones from discourse-marker oversampling.

    `baseline` prunes: a pack, or a function from texts to booleans. By default it is an n-gram
    model fitted to the data, or the default pack where the data has one class only.
    """
    examples = load_labelled(data, progress)
    if baseline is None and len({example.suggestion for example in examples}) == 2:
        judge = ngram_judge(examples)
    elif callable(baseline):
        judge = baseline
    else:
        judge = _pack_judge(Classifier(baseline or DEFAULT_MODEL, RunOptions(offline)))
    new_texts = oversample(
        examples, judge, markers=markers, swap=swap, crop=crop, prune_swaps=prune_swaps
    )
    ids = {id(example): example.id or str(n) for n, example in enumerate(examples, 1)}
    rows = [_row(ids[id(example)], example.text, example) for example in examples]
    for new in new_texts:
        parent_id = ids[id(new.parent)]
        origin = (new.operation, new.marker, parent_id, new.parent.text)
        rows.append(
            _row(f"{parent_id}-{new.marker}-{new.operation}", new.text, new.parent, *origin)
        )
    return rows


def train_pack(
    data: LabelledData,
    output: str | Path,
    settings: TrainSettings | None = None,
    *,
    progress: Progress = QUIET,
) -> TrainResult:
    """Train a pack into the folder `output`, from labelled files, rows or workspaces.

    With only `start_from` set, corrections refit that pack. Anything more trains adapters, which
    needs the `train` extra, and resumes after an interruption.
    """
    from suggestmine.train.choosing import train

    return train(data, Path(output), settings or TrainSettings(), progress)


def _pack_judge(classifier: Classifier) -> Judge:
    return lambda texts: [prediction.suggestion for prediction in classifier.predict(texts)]


def _row(row_id: str, text: str, like: Example, *origin: str) -> AugmentedRow:
    return AugmentedRow(
        row_id, text, like.suggestion, like.kind, like.domain, like.context, *origin
    )
