"""Mark a sentence's mentions, and give each a nature and a vector, in one pass of the encoder.

A mention's vector pools its own tokens, which have read the whole sentence: in "the toilets were
small and dirty", "dirty" knows what it is about. `train/needs_network.py` is the same in torch.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.packs import Pack, load_pack, reading_pack
from suggestmine.encoder.runtime import Feed, RunOptions, Runtime
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.assignment import Closeness
from suggestmine.grouping.spans import INSIDE, OUTSIDE, START, best_spans
from suggestmine.grouping.themes import StockThemes
from suggestmine.grouping.titles import StockTitles
from suggestmine.text.normalise import word_spans

DEFAULT_NEEDS_MODEL = TASK = "needs"
SHIFT = "grouping.shift"


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    wish: float  # the probability that its nature is a wish, and not a fault
    sureness: float  # that these very words raise a need: no more of them, and no fewer
    vector: Floats  # of length 1


class NeedsModel:
    def __init__(
        self,
        model: str | Path = DEFAULT_NEEDS_MODEL,
        options: RunOptions | None = None,
        beside: Pack | None = None,
    ) -> None:
        """`beside` is the pack that makes the findings. A user's own may bring a `SHIFT`."""
        self._beside = beside
        self.pack, self._options = load_pack(model, TASK), options or RunOptions()
        with reading_pack(self.pack.folder):
            if self.pack.encoder is None:
                raise KeyError("encoder")
            self._encoder = self.pack.encoder

    @cached_property
    def closeness(self) -> Closeness:
        shift = self._beside.weights().get(SHIFT) if self._beside else None
        return Closeness(**self.pack.settings["closeness"], shift=shift)

    @cached_property
    def stock_titles(self) -> StockTitles:
        stock = self.pack.settings["stock"]
        vectors, weights = unit_rows(self.weights["titles"]), self.pack.settings["title_weights"]
        return StockTitles(stock["titles"], vectors, stock["prices"], weights)

    @cached_property
    def stock_themes(self) -> StockThemes:
        stock, vectors = self.pack.settings["stock"], unit_rows(self.weights["themes"])
        return StockThemes(
            stock["themes"], vectors, stock["uses"], self.weights["needs.theme.weight"]
        )

    @property
    def fingerprint(self) -> str:
        return self.pack.weights_hash

    @cached_property
    def _runtime(self) -> Runtime:
        return Runtime(self._encoder, self.pack, self._options)

    @cached_property
    def weights(self) -> dict[str, Floats]:
        """All but the changes to the encoder, which are part of the assembled model."""
        stored = self.pack.weights().items()
        return {n: w.astype(np.float32) for n, w in stored if not n.startswith("layers.")}

    def mentions(self, sentences: Sequence[str]) -> list[list[Mention]]:
        """At least one for each sentence, in order and apart."""
        windows = self._runtime.windower.windows(sentences)
        by_window: dict[int, list[Mention]] = {}
        with _blas().limit(limits=1):  # each core has a batch already
            for batch, found in self._runtime.map(self._mark, windows):
                by_window.update(zip(batch, found, strict=True))
        pieces: list[list[Mention]] = [[] for _ in sentences]
        for number, window in enumerate(windows):
            pieces[window.owner] += [
                replace(m, start=m.start + window.first, end=m.end + window.first)
                for m in by_window[number]
            ]
        return list(map(self._in_characters, sentences, pieces))

    def embed(self, texts: Sequence[str]) -> Floats:
        """Each text as one mention: a title, or the description of an area."""

        def whole(feed: Feed) -> Floats:
            states = self._runtime.relay.last_states(feed)
            return np.array([self._pooled(own) for own in _own_tokens(states)])

        windows = self._runtime.windower.windows(texts)
        vectors = np.zeros((len(texts), self.weights["needs.focus.weight"].shape[1]), np.float32)
        for batch, pooled in self._runtime.map(whole, windows):
            np.add.at(vectors, [windows[index].owner for index in batch], pooled)
        return unit_rows(vectors)

    def _mark(self, feed: Feed) -> list[list[Mention]]:
        """Spans count tokens here."""
        states = self._runtime.relay.last_states(feed)
        hidden = np.maximum(self._linear(states, "hidden"), 0)
        around = np.concatenate([np.roll(hidden, shift, 1) for shift in (1, 0, -1)], axis=-1)
        states, hidden, around = map(_own_tokens, (states, hidden, around))
        scores = _log_softmax(self._linear(around, "tags"))
        chances = np.pad(np.exp(scores), ((0, 0), (0, 1), (0, 0)))  # nothing goes on past the end

        def mention(row: int, start: int, end: int) -> Mention:
            pooled = self._pooled(states[row, start:end])
            odds = self._linear(hidden[row, start:end].mean(axis=0), "wish").item()
            wish = (1 + math.tanh(odds / 2)) / 2
            inside = 1 - chances[row, start:end, OUTSIDE]
            edges = chances[row, start, START] * inside[-1] * (1 - chances[row, end, INSIDE])
            sureness = (inside.mean() * edges ** (1 / 3)).item()
            return Mention(start, end, wish, sureness, pooled / np.linalg.norm(pooled))

        return [[mention(row, *s) for s in spans] for row, spans in enumerate(best_spans(scores))]

    def _pooled(self, states: Floats) -> Floats:
        pooled = np.exp(_log_softmax(states @ self.weights["needs.focus.weight"][0])) @ states
        if "needs.space.weight" not in self.weights:
            return pooled
        # This pack has another encoder, and has learnt to give the `needs` pack's vectors.
        bent = self._linear(np.maximum(self._linear(pooled, "space_in"), 0), "space_out")
        return self._linear(pooled, "space") + bent

    def _linear(self, values: Floats, name: str) -> Floats:
        return values @ self.weights[f"needs.{name}.weight"].T + self.weights[f"needs.{name}.bias"]

    def _in_characters(self, sentence: str, pieces: list[Mention]) -> list[Mention]:
        """Widened to whole words. Of those that then overlap, the surest stays."""
        offsets, words = self._runtime.windower.offsets(sentence), word_spans(sentence)
        kept: list[Mention] = []
        for piece in sorted(pieces, key=lambda piece: -piece.sureness):
            tokens = offsets[piece.start : piece.end] or [(0, len(sentence))]
            touched = [w for w in words if w[1] > tokens[0][0] and w[0] < tokens[-1][1]]
            if touched:
                start, end = min(tokens[0][0], touched[0][0]), max(tokens[-1][1], touched[-1][1])
                if all(other.end <= start or end <= other.start for other in kept):
                    kept.append(replace(piece, start=start, end=end))
        whole = replace(pieces[0], start=0, end=len(sentence))
        return sorted(kept, key=lambda mention: mention.start) or [whole]


@cache
def _blas() -> ThreadpoolController:
    """Finding it scans every loaded library, so that is done once."""
    return ThreadpoolController().select(user_api="blas")


def _log_softmax(logits: Floats) -> Floats:
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)


def _own_tokens(values: Floats) -> Floats:
    """Without the two markers around a text, unless it has nothing else."""
    return values[:, 1:-1] if values.shape[1] > 2 else values
