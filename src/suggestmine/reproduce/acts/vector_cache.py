"""Sentence vectors kept on disk, so that repeated experiments run the encoder once."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property

import numpy as np

from suggestmine.acts import ActModel
from suggestmine.acts.shortcut import ShortcutEmbedder
from suggestmine.acts.storage import Parameters
from suggestmine.encoder.embedder import Embedder
from suggestmine.encoder.locating import DEFAULT_ENCODER, cache_folder
from suggestmine.encoder.weights import Floats
from suggestmine.text.normalise import short_hash


class CachedEmbedder:
    """The default encoder behind a table keyed by each text's hash."""

    def __init__(self, layers: int | None = None) -> None:
        self._layers, depth = layers, f"-{layers}" if layers else ""
        self._path = cache_folder() / f"vectors-{DEFAULT_ENCODER.revision}{depth}.sqlite"
        self._path.parent.mkdir(parents=True, exist_ok=True)

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(layers=self._layers)

    def embed(self, texts: Sequence[str]) -> Floats:
        if not texts:
            return self._embedder.embed(texts)
        keys = [short_hash(text) for text in texts]
        with closing(sqlite3.connect(self._path, timeout=60)) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
            query = "SELECT key, vector FROM vectors WHERE key = ?"
            stored = dict(row for key in set(keys) for row in db.execute(query, (key,)))
            new = {key: text for key, text in zip(keys, texts, strict=True) if key not in stored}
            if new:
                vectors = self._embedder.embed(list(new.values()))
                rows = list(zip(new, (vector.tobytes() for vector in vectors), strict=True))
                db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
                stored.update(rows)
        return np.stack([np.frombuffer(stored[key], np.float32) for key in keys])


def cached_model(name: str, parameters: Parameters) -> ActModel:
    if shortcut := parameters.shortcut:
        return ActModel(
            name, "", parameters, ShortcutEmbedder(CachedEmbedder(shortcut.layers), shortcut)
        )
    return ActModel(name, "", parameters, CachedEmbedder())
