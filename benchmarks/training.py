"""Sentences a second of adapter training, beside the same network trained plainly."""

import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import torch

from suggestmine.encoder.locating import DEFAULT_ENCODER, locate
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
    """Three epochs each. Plain visits every sentence in every epoch, and has no int8."""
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
    yield f"- Training: {rate:.0f} sentences a second; validation average precision {precision:.3f}"
    has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16")
    for numbers in ("float32", "bfloat16") if has_bfloat16 else ("float32",):
        with (
            patch.object(Hardware, "detect", return_value=Hardware(torch.device("cpu"), numbers)),
            patch("suggestmine.train.loop._REVISIT_SHARE", 1.0),
        ):
            plain_rate, precision = measure()
        yield (
            f"- Plain {numbers}: {plain_rate:.0f}, so ours is {rate / plain_rate:.1f} times it; "
            f"validation average precision {precision:.3f}"
        )
