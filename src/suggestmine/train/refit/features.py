"""What each of a pack's output layers reads, and what it answers."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.packs import head_depths
from suggestmine.encoder.runtime import Feed
from suggestmine.encoder.tokens import strongest_windows
from suggestmine.encoder.weights import Floats
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.examples import Asked
from suggestmine.suggestions.kinds import KINDS

STUDENT = "student"


class Head(NamedTuple):
    features: Floats  # (texts, width + 1): the last column is ones, for the bias
    logits: Floats  # (texts, kinds)

    def rows(self, chosen: slice | NDArray[Any]) -> "Head":
        return Head(self.features[chosen], self.logits[chosen])

    def changed(self, change: Floats) -> Floats:
        return self.logits + self.features @ change


def read_heads(
    pack: Classifier, texts: Sequence[Asked], progress: Progress = QUIET
) -> dict[str, Head]:
    """By the name of its weights: the student's first, the last head's last. A long text is read
    at its strongest window."""
    runtime, rules = pack.runtime, pack.rules
    contexts = [context if rules.reads_context else None for _, context in texts]
    windows = runtime.windower.windows([text for text, _ in texts], contexts)
    names = [STUDENT] * bool(runtime.student)
    names += [f"heads.{depth}" for depth in head_depths(pack.pack.weights())]
    order: list[int] = []
    batches = []
    for batch, found in runtime.map(partial(_read_batch, pack), windows):
        order += batch
        batches.append(found)
        progress.step("Reading sentences", len(order), len(windows))
    heads = [
        Head(*map(np.concatenate, zip(*parts, strict=True))).rows(np.argsort(order))
        for parts in zip(*batches, strict=True)
    ]
    owners = np.array([window.owner for window in windows])
    best = strongest_windows(owners, rules.finding_margin(heads[-1].logits))
    return {name: head.rows(best) for name, head in zip(names, heads, strict=True)}


def _read_batch(pack: Classifier, feed: Feed) -> list[Head]:
    found = [student.run(["features", "logits"], feed)] if (student := pack.runtime.student) else []
    for stage in pack.runtime.stages:
        states, features, logits = stage.run(["states_out", "features", "logits"], feed)
        found.append([features, pack.rules.shifted(logits)])
        feed = {"states": states}
    return [
        Head(np.pad(features, ((0, 0), (0, 1)), constant_values=1), logits[:, : len(KINDS)])
        for features, logits in found
    ]
