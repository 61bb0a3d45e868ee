"""Train the multilingual model in rounds, each one pass over its own lessons."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from suggestmine.encoder.locating import EncoderSource, locate
from suggestmine.encoder.runtime import RunOptions, Runtime
from suggestmine.encoder.weights import read_weights
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.kinds import KINDS
from suggestmine.train.lesson_batches import LessonBatch, lesson_batches
from suggestmine.train.lessons import Lesson, Review
from suggestmine.train.multilingual_network import FROZEN_LAYERS, MultilingualNetwork
from suggestmine.train.multilingual_objective import Objective

_LEARNING_RATE, _WARM_UP, _COOL_DOWN = 1.5e-3, 0.04, 0.6
_BATCHES_AT_ONCE = 25  # enough texts of each length for the frozen layers


class MultilingualTrainer:
    def __init__(self, source: EncoderSource, domains: Sequence[str]) -> None:
        torch.manual_seed(0)
        self._random, self._domains = np.random.default_rng(0), domains
        self._frozen = Runtime(source, None, RunOptions(), FROZEN_LAYERS)
        outputs = len(KINDS) + len(domains)
        self.network = MultilingualNetwork(read_weights(locate(source)), outputs)

    def fit(self, items: Sequence[Lesson | Review], progress: Progress = QUIET) -> None:
        batches = list(lesson_batches(items, self._frozen.windower, self._random))
        rivals = np.array([target.vector for batch in batches for target in batch.targets])
        objective = Objective(self.network.needs, self._domains, rivals)
        parameters = list(self.network.trainable().values())
        optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        for step, (batch, states) in enumerate(self._with_states(batches), 1):
            done = step / (len(batches) + 1)
            rate = _LEARNING_RATE * min(done / _WARM_UP, 1, (1 - done) / _COOL_DOWN)
            optimiser.param_groups[0]["lr"] = rate
            optimiser.zero_grad()
            torch.stack([*objective(self.network(states), batch).values()]).sum().backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()
            progress.step("Training", step, len(batches))

    def weights(self) -> dict[str, NDArray[Any]]:
        return {name: p.detach().half().numpy() for name, p in self.network.trainable().items()}

    def _with_states(
        self, batches: list[LessonBatch]
    ) -> Iterator[tuple[LessonBatch, list[Tensor]]]:
        (stage,) = self._frozen.stages
        for start in range(0, len(batches), _BATCHES_AT_ONCE):
            some = batches[start : start + _BATCHES_AT_ONCE]
            windows = [window for batch in some for window in batch.windows]
            found: dict[int, Tensor] = {}
            for rows, states in self._frozen.map(lambda feed: stage.run(None, feed)[0], windows):
                found.update(zip(rows, torch.from_numpy(states), strict=True))
            ordered = (found[row] for row in range(len(windows)))
            for batch in some:
                yield batch, [next(ordered) for _ in batch.windows]
