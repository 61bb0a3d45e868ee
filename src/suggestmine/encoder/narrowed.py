"""A student that is the encoder, less some attention heads and neurons, trained on from there.

A pack stores the rows that each block has `kept`, and what training added to them: a byte for each
weight, with the `steps` that those count in.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import EncoderWeights, Floats

# A block's last matrix, and those whose rows are its columns.
FEEDING = {"mix": ("query", "key", "value"), "down": ("up",)}
Stored = Mapping[str, NDArray[Any]]


def is_narrowed(student: Stored) -> bool:
    return "layers.0.mix.kept" in student


def narrowed(encoder: EncoderWeights, student: Stored) -> EncoderWeights:
    layers = {
        name: own + student[name] * student[f"{name}.steps"]
        for name, own in _kept_parts(encoder, student).items()
    }
    heads = encoder.heads * len(student["layers.0.mix.kept"]) // encoder.width
    return replace(encoder, tensors=encoder.tensors | layers, heads=heads)


def as_differences(
    encoder: EncoderWeights, kept: Stored, trained: Stored
) -> dict[str, NDArray[Any]]:
    stored = dict(kept)
    for name, own in _kept_parts(encoder, kept).items():
        difference = trained[name] - own
        steps = np.abs(difference).max(axis=-1, keepdims=True).clip(1e-12) / 127
        stored |= {name: np.rint(difference / steps).astype(np.int8), f"{name}.steps": steps}
    return stored


def _kept_parts(encoder: EncoderWeights, kept: Stored) -> dict[str, Floats]:
    parts = {name: own for name, own in encoder.tensors.items() if name.startswith("layers.")}
    for layer in (f"layers.{number}" for number in range(encoder.layers)):
        for block, feeding in FEEDING.items():
            rows = kept[f"{layer}.{block}.kept"]
            parts[f"{layer}.{block}.weight"] = parts[f"{layer}.{block}.weight"][:, rows]
            for name in (f"{layer}.{part}.{r}" for part in feeding for r in ("weight", "bias")):
                parts[name] = parts[name][rows]
    return parts
