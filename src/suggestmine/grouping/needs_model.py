"""Mark a sentence's mentions, and give each a nature and a vector, in one pass of the encoder.

A mention's vector pools its own tokens, which have read the whole sentence: in "the toilets were
small and dirty", "dirty" knows what it is about. `train/needs_network.py` is the same in torch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from suggestmine.encoder.cores import numpy_threads
from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.packs import STUDENT, Pack, load_pack, reading_pack
from suggestmine.encoder.runtime import Feed, RunOptions, Runtime
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.assignment import Closeness
from suggestmine.grouping.spans import INSIDE, OUTSIDE, START, best_spans
from suggestmine.grouping.themes import StockThemes
from suggestmine.grouping.titles import StockTitles
from suggestmine.text.normalise import short_hash, word_spans

DEFAULT_NEEDS_MODEL = TASK = "needs"
SHIFT = "grouping.shift"
SPREAD = f"{STUDENT}spread"  # a matrix for the vectors that come from its states


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    wish: float  # the probability that its nature is a wish, and not a fault
    sureness: float  # that these very words raise a need: no more of them, and no fewer
    vector: Floats  # of length 1

    def at(self, start: int, end: int) -> "Mention":
        return Mention(start, end, self.wish, self.sureness, self.vector)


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
        return short_hash(self.pack.weights_hash, self._options.thorough)

    @property
    def space(self) -> str:
        """Names the vectors that it was trained to give. A student doesn't change them."""
        return short_hash(self.weights["needs.focus.weight"].tobytes().hex())

    @cached_property
    def _runtime(self) -> Runtime:
        return Runtime(self._encoder, self.pack, self._options)

    @cached_property
    def weights(self) -> dict[str, Floats]:
        """All but those of the encoder's layers and the student's, which assembly has taken."""
        stored = self.pack.weights().items()
        return {n: w.astype(np.float32) for n, w in stored if "layers." not in n}

    def mentions(self, sentences: Sequence[str]) -> list[list[Mention]]:
        """At least one for each sentence, in order and apart."""
        runtime, windows = self._runtime, self._runtime.windower.windows(sentences)
        student = None if self._options.thorough else runtime.student

        def marked(feed: Feed) -> list[list[Mention]]:
            if student:
                return self._mark(student.run(None, feed)[0], self.weights.get(SPREAD))
            return self._mark(runtime.relay.last_states(feed))

        by_window: dict[int, list[Mention]] = {}
        with numpy_threads(1):  # each core has a batch already
            for batch, found in runtime.map(marked, windows):
                by_window.update(zip(batch, found, strict=True))
        pieces: list[list[Mention]] = [[] for _ in sentences]
        for number, window in enumerate(windows):
            pieces[window.owner] += [
                m.at(m.start + window.first, m.end + window.first) for m in by_window[number]
            ]
        return list(map(_in_characters, sentences, runtime.windower.encodings(sentences), pieces))

    def embed(self, texts: Sequence[str]) -> Floats:
        """Each text as one mention: a title, or the description of an area."""

        def whole(feed: Feed) -> Floats:
            states = _own_tokens(self._runtime.relay.last_states(feed))
            return self._pooled(states, np.ones(states.shape[:2], bool))

        windows = self._runtime.windower.windows(texts)
        vectors = np.zeros((len(texts), self.weights["needs.focus.weight"].shape[1]), np.float32)
        for batch, pooled in self._runtime.map(whole, windows):
            np.add.at(vectors, [windows[index].owner for index in batch], pooled)
        return unit_rows(vectors)

    def _mark(self, states: Floats, spread: Floats | None = None) -> list[list[Mention]]:
        """Spans count tokens here."""
        hidden = np.maximum(self._linear(states, "hidden"), 0)
        around = np.concatenate([np.roll(hidden, shift, 1) for shift in (1, 0, -1)], axis=-1)
        scores = _log_softmax(_own_tokens(self._linear(around, "tags")))
        spans = [(row, *span) for row, own in enumerate(best_spans(scores)) for span in own]
        rows, starts, ends = np.array(spans).T
        places = np.arange(scores.shape[1])
        within = (starts[:, None] <= places) & (places < ends[:, None])

        odds = _own_tokens(self._linear(hidden, "wish"))[rows, :, 0].mean(axis=1, where=within)
        wishes = (1 + np.tanh(odds / 2)) / 2
        chances = np.pad(np.exp(scores), ((0, 0), (0, 1), (0, 0)))  # nothing goes on past the end
        inside = 1 - chances[:, :-1, OUTSIDE]
        edges = chances[rows, starts, START] * inside[rows, ends - 1]
        edges *= 1 - chances[rows, ends, INSIDE]
        sureness = inside[rows].mean(axis=1, where=within) * np.cbrt(edges)
        pooled = self._pooled(_own_tokens(states)[rows], within)
        vectors = unit_rows(pooled if spread is None else pooled @ spread)

        found: list[list[Mention]] = [[] for _ in states]
        measures = zip(spans, wishes.tolist(), sureness.tolist(), vectors, strict=True)
        for (row, start, end), wish, sure, vector in measures:
            found[row].append(Mention(start, end, wish, sure, vector))
        return found

    def _pooled(self, states: Floats, within: NDArray[np.bool_]) -> Floats:
        """(spans, width), from (spans, tokens, width) and each span's tokens."""
        focus = np.where(within, states @ self.weights["needs.focus.weight"][0], -np.inf)
        pooled = (np.exp(_log_softmax(focus))[:, None] @ states)[:, 0]
        if "needs.space.weight" not in self.weights:
            return pooled
        # This pack has another encoder, and has learnt to give the `needs` pack's vectors.
        bent = self._linear(np.maximum(self._linear(pooled, "space_in"), 0), "space_out")
        return self._linear(pooled, "space") + bent

    def _linear(self, values: Floats, name: str) -> Floats:
        weight, bias = (self.weights[f"needs.{name}.{part}"] for part in ("weight", "bias"))
        return np.tensordot(values, weight.T, 1) + bias


def _in_characters(sentence: str, tokens: Encoding, pieces: list[Mention]) -> list[Mention]:
    """Widened to whole words. Of those that then overlap, the surest stays."""
    words, kept = word_spans(sentence), list[Mention]()
    for piece in sorted(pieces, key=lambda piece: -piece.sureness):
        start, _ = tokens.token_to_chars(piece.start) or (0, 0)
        _, end = tokens.token_to_chars(piece.end - 1) or (0, len(sentence))
        if touched := [word for word in words if word[1] > start and word[0] < end]:
            start, end = min(start, touched[0][0]), max(end, touched[-1][1])
            if all(other.end <= start or end <= other.start for other in kept):
                kept.append(piece.at(start, end))
    return sorted(kept, key=lambda mention: mention.start) or [pieces[0].at(0, len(sentence))]


def _log_softmax(logits: Floats) -> Floats:
    return logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)


def _own_tokens(values: Floats) -> Floats:
    """Without the two markers around a text, unless it has nothing else."""
    return values[:, 1:-1] if values.shape[1] > 2 else values
