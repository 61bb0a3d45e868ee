"""A transformer tuned by the product's own loop, with adapters or in full."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from suggestmine.encoder.tokens import Window, Windower
from suggestmine.encoder.weights import read_weights
from suggestmine.progress import Progress
from suggestmine.reproduce.suggestions.corpus import Task
from suggestmine.reproduce.suggestions.models.base import Model, Reading
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import KINDS, suggestion_odds
from suggestmine.train.batches import Dataset
from suggestmine.train.loop import Trainer, head_logits
from suggestmine.train.network import AdaptedEncoder
from suggestmine.train.settings import TrainSettings

ADAPTER_WIDTH = 32
_EPOCHS = 2
_FULL_TUNING_RATE = 5e-5
_MIXUP = 0.4


def fit_transformer(
    task: Task, encoder: Path, progress: Progress, *, full: bool = False, mixup: bool = False
) -> Model:
    torch.manual_seed(task.seed)
    network = AdaptedEncoder(read_weights(encoder), len(KINDS) + len(task.domains), ADAPTER_WIDTH)
    if full:  # the adapters stay the identity
        for name, parameter in network.named_parameters():
            parameter.requires_grad_("_adapter." not in name)
    settings = TrainSettings(
        learning_rate=_FULL_TUNING_RATE if full else TrainSettings.learning_rate,
        epochs=task.epochs(_EPOCHS),
        mixup=_MIXUP if mixup else 0.0,
        seed=task.seed,
    )
    return tune(network, Windower(encoder / "tokenizer.json").windows, task, settings, progress)


def tune(
    network: AdaptedEncoder,
    windows: Callable[[Sequence[str]], list[Window]],
    task: Task,
    settings: TrainSettings,
    progress: Progress,
) -> Model:
    names = task.domains

    def dataset(examples: Sequence[Example]) -> Dataset:
        return Dataset(examples, windows([example.text for example in examples]), names)

    Trainer(
        network, dataset(task.training), dataset(task.validation), settings, None, progress
    ).fit()
    # From here on, the pooled vector rides along behind the logits.
    last_layer = network.get_submodule(f"heads.{len(network.layers)}.out")
    last_layer.register_forward_hook(lambda _, pooled, logits: torch.cat([logits, *pooled], -1))

    def read(texts: Sequence[str]) -> Reading:
        rows = head_logits(network, dataset([Example.yes_or_no(text, False) for text in texts]))[-1]
        outputs = len(KINDS) + len(names)
        domains = [names[number] for number in rows[:, len(KINDS) : outputs].argmax(axis=1)]
        return Reading(suggestion_odds(rows), domains, rows[:, outputs:])

    return Model(read, sum(parameter.numel() for parameter in network.trainable().values()))
