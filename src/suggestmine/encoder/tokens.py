"""Texts to token windows: `[CLS] text [SEP]`, then `context [SEP]` where there is one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from suggestmine.text.normalise import encodable

WINDOW_TOKENS = 94
CONTEXT_TOKENS = 24
_OVERLAP_TOKENS = 24


@dataclass(frozen=True, slots=True)
class Window:
    owner: int  # index of the text that this is part of
    first: int  # index, among that text's tokens, of the first one here
    ids: list[int]
    context_start: int  # tokens from here on are of the second type


class Windower:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._start, self._separator = self._tokenizer.encode("").ids
        # A review that spells out "[SEP]" is still just text.
        self._tokenizer.encode_special_tokens = True

    def windows(
        self, texts: Sequence[str], contexts: Sequence[str | None] | None = None
    ) -> list[Window]:
        """At least one window for each text, in order; a long text gets overlapping ones."""
        contexts = contexts or [None] * len(texts)
        asked = sorted({context for context in contexts if context})
        tails: dict[str | None, list[int]] = {
            context: [*_shortened(ids), self._separator]
            for context, ids in zip(asked, self._ids(asked), strict=True)
        }
        windows = []
        for owner, (ids, context) in enumerate(zip(self._ids(texts), contexts, strict=True)):
            stop = max(1, len(ids) - _OVERLAP_TOKENS)
            for first in range(0, stop, WINDOW_TOKENS - _OVERLAP_TOKENS):
                head = [self._start, *ids[first : first + WINDOW_TOKENS], self._separator]
                windows.append(Window(owner, first, head + tails.get(context, []), len(head)))
        return windows

    def offsets(self, text: str) -> list[tuple[int, int]]:
        """The characters that each of the text's tokens covers."""
        return self._tokenizer.encode(encodable(text), add_special_tokens=False).offsets

    def encodings(self, texts: Sequence[str]) -> list[Encoding]:
        """For asking where a few of each text's tokens stand."""
        return self._tokenizer.encode_batch(list(map(encodable, texts)), add_special_tokens=False)

    def whole_word_ids(self, words: Sequence[str]) -> list[int]:
        """The tokens that are one of these words, in either case, at the start or after a space."""
        forms = [f"{gap}{form}" for w in words for form in (w, w.title()) for gap in ("", " ")]
        return sorted({ids[0] for ids in self._ids(forms) if len(ids) == 1})

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        batch = [encodable(text) for text in texts]
        return [e.ids for e in self._tokenizer.encode_batch_fast(batch, add_special_tokens=False)]


def strongest_windows(owners: NDArray[Any], strength: NDArray[Any]) -> NDArray[np.intp]:
    """For each text, the index of its strongest window. `owners` ascends with no gaps."""
    return np.lexsort((-strength, owners))[np.flatnonzero(np.diff(owners, prepend=-1))]


def _shortened(ids: list[int]) -> list[int]:
    """A long question's point is at its start or its end."""
    tail = CONTEXT_TOKENS // 3
    return ids if len(ids) <= CONTEXT_TOKENS else ids[: CONTEXT_TOKENS - tail] + ids[-tail:]
