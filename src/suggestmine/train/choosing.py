"""Choose how to train: refit a pack's last layers where that will do, and else train adapters."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import InputError, require_extra
from suggestmine.progress import QUIET, Progress
from suggestmine.readers import items_of
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.examples import Example, LabelledData
from suggestmine.train.card import TrainResult
from suggestmine.train.refit.comparison import left_out
from suggestmine.train.refit.refitting import refit_pack
from suggestmine.train.settings import TrainSettings
from suggestmine.train.splitting import check_trainable
from suggestmine.workspace.lessons import Lessons, Moves, read_lessons
from suggestmine.workspace.training_data import is_workspace, load_labelled

_MOST_ROWS_TO_REFIT = 1000


def train(
    data: LabelledData, output: Path, settings: TrainSettings, progress: Progress = QUIET
) -> TrainResult:
    plain = TrainSettings(
        start_from=settings.start_from, seed=settings.seed, offline=settings.offline
    )
    if not settings.start_from or settings != plain:
        return _train_adapters(load_labelled(data, progress), output, settings, progress)
    items = list(items_of(data))
    base = Classifier(settings.start_from, RunOptions(offline=settings.offline))
    folders = [Path(item) for item in items if is_workspace(item)]
    workspaces = [read_lessons(folder, base.rules.languages) for folder in folders]
    others = [item for item in items if not is_workspace(item)]
    rows = load_labelled(others, progress) if others or not workspaces else []
    lessons = _together(rows, workspaces)
    lessons.check()
    names = {name for label in lessons.labels for name in (label.kind, label.domain) if name}
    unknown = names - {"none", *base.rules.kinds, *base.rules.domains}
    if (unknown or len(rows) > _MOST_ROWS_TO_REFIT) and _is_trainable(lessons.labels):
        if lessons.moves:
            progress.say("Merges, splits and moves are left out when adapters are trained.")
        if lessons.foreign_labels:
            progress.say(left_out(lessons.foreign_labels))
        return _train_adapters(lessons.labels, output, settings, progress)
    if unknown:
        progress.say(
            f"There are too few labels to learn what is new: {', '.join(sorted(unknown))}."
        )
    return refit_pack(lessons, base, output, settings.seed, progress)


def _train_adapters(
    examples: Sequence[Example], output: Path, settings: TrainSettings, progress: Progress
) -> TrainResult:
    require_extra("train", "torch")
    from suggestmine.train.pack_training import train_pack

    return train_pack(examples, output, settings, progress)


def _is_trainable(examples: Sequence[Example]) -> bool:
    try:
        check_trainable(examples)
    except InputError:
        return False
    return True


def _together(rows: list[Example], workspaces: Sequence[Lessons]) -> Lessons:
    """The first workspace has the sentences to hold, and the findings to count."""
    first = workspaces[0] if workspaces else Lessons([], None, [], 0, None, None)
    labels = [*rows, *(label for own in workspaces for label in own.labels)]
    moves = [own.moves for own in workspaces if own.moves]
    first = replace(first, foreign_labels=sum(own.foreign_labels for own in workspaces))
    if not moves:
        return replace(first, labels=labels)
    before = [f"{n} {group}" for n, own in enumerate(moves) for group in own.before]
    now = [f"{n} {group}" for n, own in enumerate(moves) for group in own.now]
    vectors = np.vstack([own.vectors for own in moves])
    return replace(first, labels=labels, moves=Moves(vectors, before, now))
