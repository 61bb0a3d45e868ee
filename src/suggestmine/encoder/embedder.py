"""Sentence vectors from the bare encoder, with no adapters."""

from collections.abc import Sequence

import numpy as np

from suggestmine.encoder.locating import DEFAULT_ENCODER, EncoderSource
from suggestmine.encoder.runtime import Feed, RunOptions, Runtime
from suggestmine.encoder.weights import Floats


class Embedder:
    def __init__(
        self,
        source: EncoderSource = DEFAULT_ENCODER,
        options: RunOptions | None = None,
        layers: int | None = None,
    ) -> None:
        """With `layers`, the encoder stops after that many."""
        self._runtime = Runtime(source, None, options or RunOptions(), layers)

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, (texts, width): the mean over all of each text's tokens."""
        (stage,) = self._runtime.stages

        def token_sums(feed: Feed) -> Floats:
            return stage.run(None, feed)[0].sum(axis=1)

        windows = self._runtime.windower.windows(texts)
        vectors = np.zeros((len(texts), stage.get_outputs()[0].shape[-1]), np.float32)
        for batch, sums in self._runtime.map(token_sums, windows):
            np.add.at(vectors, [windows[index].owner for index in batch], sums)
        return unit_rows(vectors)


def unit_rows(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
