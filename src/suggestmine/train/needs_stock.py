"""A needs pack's stock of titles and theme names, from the sets that it was trained on."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.need_sets import Need, NeedSet
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.text.normalise import TITLE_WORDS, stems

_MIN_MENTIONS, _MAX_MENTIONS = 3, 6
_THEME_WORDS = 3


def gather_stock(
    model: NeedsModel, sets: Sequence[NeedSet], plainer: Mapping[str, str]
) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Settings and weights to add. A name stands halfway between its own words and the mentions
    that were given it. `plainer` has, for some titles, one that names no provider's particulars."""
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

    titled = [(row, need.title) for row, (need, _) in enumerate(said)]
    titled += [(row, plainer[title]) for row, title in titled if title in plainer]
    rows, texts = [row for row, _ in titled], [title for _, title in titled]
    titles, of_titles = _means(texts, centres[rows], TITLE_WORDS)
    prices = _prices([(title, said[row][1]) for row, title in titled])
    uses = Counter(name for own in sets for name in set(map(_theme, own.needs.values())))
    names = [_theme(need) for need, _ in said]
    themes, of_themes = _means(names, unit_rows(centres @ projection), _THEME_WORDS)
    settings = {
        "titles": titles,
        "prices": prices,
        "themes": themes,
        "uses": [uses[name] for name in themes],
    }
    return settings, {
        "titles": _as_bytes(model.embed(titles) + of_titles),
        "themes": _as_bytes(unit_rows(model.embed(themes) @ projection) + of_themes),
    }


def _theme(need: Need) -> str:
    return need.theme[0].upper() + need.theme[1:]


def _means(names: list[str], vectors: Floats, most_words: int) -> tuple[list[str], Floats]:
    distinct, places = np.unique(names, return_inverse=True)
    sums = np.zeros((len(distinct), vectors.shape[1]), np.float32)
    np.add.at(sums, places, vectors)
    is_short = np.array([len(name.split()) <= most_words for name in distinct])
    return distinct[is_short].tolist(), unit_rows(sums[is_short])


def _prices(titled: list[tuple[str, list[str]]]) -> dict[str, float]:
    """From 0, for the word that most titles have though none of their mentions does, to 1."""
    unprompted = Counter(s for title, p in titled for s in stems(title) - stems(" ".join(p)))
    most = max(unprompted.values())
    used = sorted({stem for title, _ in titled for stem in stems(title)})
    return {stem: round(1 - math.log(unprompted[stem] + 1, most + 1), 2) for stem in used}


def _as_bytes(vectors: Floats) -> NDArray[np.int8]:
    """Only a row's direction matters."""
    return np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
