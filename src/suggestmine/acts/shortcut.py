"""Sentence vectors from the encoder's first layers, at a fraction of its cost.

What a sentence does shows early in the encoder. A linear map, fitted to the full encoder's own
vectors, then restores the scale and the likenesses that the features expect.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from suggestmine.acts.observations import Embeds
from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats

_RIDGE = 0.01


@dataclass(frozen=True)
class Shortcut:
    layers: int
    matrix: Floats  # (width + 1, width); the last row is the bias

    @classmethod
    def fit(cls, layers: int, early: Floats, final: Floats) -> "Shortcut":
        inputs = np.pad(early.astype(float), ((0, 0), (0, 1)), constant_values=1)
        gram = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1])
        return cls(layers, np.linalg.solve(gram, inputs.T @ final).astype(np.float32))


@dataclass(frozen=True)
class ShortcutEmbedder:
    early: Embeds  # stops after the shortcut's layers
    shortcut: Shortcut

    def embed(self, texts: Sequence[str]) -> Floats:
        matrix = self.shortcut.matrix
        return unit_rows(self.early.embed(texts) @ matrix[:-1] + matrix[-1])
