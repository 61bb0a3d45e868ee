"""A needs pack's stock of titles and theme names, from the sets that it was trained on."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.need_sets import Need, NeedSet
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.text.normalise import TITLE_WORDS, stems

_MIN_MENTIONS, _MAX_MENTIONS = 3, 8
_THEME_WORDS = 3


def gather_stock(
    model: NeedsModel, sets: Sequence[NeedSet]
) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Settings and weights to add. A name stands halfway between its own words and the mentions
    that were given it."""
    said: list[tuple[Need, list[str]]] = []
    for own in sets:
        phrases = defaultdict(list)
        for sentence in own.sentences:
            for start, end, key in sentence.marks:
                phrases[key].append(sentence.text[start:end])
        said += [
            (own.needs[k], p[:_MAX_MENTIONS]) for k, p in phrases.items() if len(p) >= _MIN_MENTIONS
        ]
    vectors = model.embed([phrase for _, phrases in said for phrase in phrases])
    centres = unit_rows(np.add.reduceat(vectors, np.cumsum([0, *(len(p) for _, p in said[:-1])])))
    projection = model.weights["needs.theme.weight"].T

    titles, of_titles = _means([need.title for need, _ in said], centres, TITLE_WORDS)
    names = [need.theme[0].upper() + need.theme[1:] for need, _ in said]
    themes, of_themes = _means(names, unit_rows(centres @ projection), _THEME_WORDS)
    settings = {"titles": titles, "themes": themes, "prices": _prices(said)}
    return settings, {
        "titles": _as_bytes(model.embed(titles) + of_titles),
        "themes": _as_bytes(unit_rows(model.embed(themes) @ projection) + of_themes),
    }


def _means(names: list[str], vectors: Floats, most_words: int) -> tuple[list[str], Floats]:
    distinct, places = np.unique(names, return_inverse=True)
    sums = np.zeros((len(distinct), vectors.shape[1]), np.float32)
    np.add.at(sums, places, vectors)
    is_short = np.array([len(name.split()) <= most_words for name in distinct])
    return distinct[is_short].tolist(), unit_rows(sums[is_short])


def _prices(said: list[tuple[Need, list[str]]]) -> dict[str, float]:
    """Minus the log of the share of titles that have a word though none of their mentions does,
    against the commonest such word."""
    unprompted = Counter(s for need, p in said for s in stems(need.title) - stems(" ".join(p)))
    most = max(unprompted.values())
    used = sorted({stem for need, _ in said for stem in stems(need.title)})
    return {stem: round(math.log((most + 1) / (unprompted[stem] + 1)), 2) for stem in used}


def _as_bytes(vectors: Floats) -> NDArray[np.int8]:
    """Only a row's direction matters."""
    return np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
