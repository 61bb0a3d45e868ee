"""Sentences a second of adapter training, beside the same network trained plainly."""

import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import torch

from suggestmine.encoder.source import DEFAULT_ENCODER, locate
from suggestmine.encoder.tokens import Windower
from suggestmine.encoder.weights import read_weights
from suggestmine.reproduce import datasets
from suggestmine.train.batches import Dataset
from suggestmine.train.hardware import Hardware
from suggestmine.train.loop import Trainer
from suggestmine.train.network import AdaptedEncoder
from suggestmine.train.settings import TrainSettings
from suggestmine.train.splitting import balance_domains

_EPOCHS = 3


def training(data: Path) -> Iterator[str]:
    """Three epochs each. Plain is float32, and visits every sentence in every epoch."""
    folder, examples = locate(DEFAULT_ENCODER), datasets.odsm_training_without_leaks(data)
    windower = Windower(folder / "tokenizer.json")
    train, validation = (
        Dataset(rows, windower.windows([e.text for e in rows]), [])
        for rows in (balance_domains(examples[::10]), examples[5::20])
    )

    def measure() -> tuple[float, float]:
        torch.manual_seed(0)
        network = AdaptedEncoder(read_weights(folder), 4, 32, [1, 2, 3, 4])
        trainer = Trainer(network, train, validation, TrainSettings(epochs=_EPOCHS))
        start = time.perf_counter()
        precision = max(trainer.fit())
        return _EPOCHS * len(train.examples) / (time.perf_counter() - start), precision

    rate, precision = measure()
    with (
        patch.object(Hardware, "detect", return_value=Hardware(torch.device("cpu"), "float32")),
        patch("suggestmine.train.loop._REVISIT_SHARE", 1.0),
    ):
        plain_rate, plain_precision = measure()
    yield (
        f"- Training: {rate:.0f} sentences a second, {rate / plain_rate:.1f} times plain; "
        f"validation average precision {precision:.3f} against {plain_precision:.3f}"
    )
