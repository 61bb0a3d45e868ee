"""Find the mentions that mean what the user describes, for her tracked needs and her searches.

Vectors are compared as they are, with no mean taken away, so a mention that matches today matches
in every later run. The margins over the pack's floor were chosen on its held-out sets.
"""

from collections.abc import Sequence

import numpy as np

from suggestmine.encoder.weights import Floats
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.meaning import embed_typed
from suggestmine.workspace import tracked_needs
from suggestmine.workspace.mentions import vectors_of
from suggestmine.workspace.store import Database

_MARGIN = 0.1
_MARGIN_OF_ONE_EXAMPLE = 0.1  # more, shared among the examples: their mean similarity is steadier


def collect_tracked(db: Database, model: NeedsModel, change: int | None = None) -> None:
    """For every tracked need, or the one that this change began. Earlier needs choose first."""
    for need in tracked_needs.tracked_needs(db):
        if change in (None, need.change) and (need.description or need.quotes):
            parts = [embed_typed(db, model, [need.description])] if need.description else []
            examples = np.vstack(parts + ([vectors_of(db, need.quotes)] if need.quotes else []))
            floor = model.closeness.floor + _MARGIN + _MARGIN_OF_ONE_EXAMPLE / len(examples)
            tracked_needs.collect(db, need, _near(db, examples.mean(axis=0), floor))


def findings_like(db: Database, model: NeedsModel, query: str) -> list[str]:
    """The ids of those with a mention near the query, nearest first."""
    keys = _near(db, embed_typed(db, model, [query])[0], model.closeness.floor + _MARGIN)
    places = {key: place for place, key in enumerate(keys)}
    rows = sorted(tracked_needs.found_among(db, keys), key=lambda row: places[row["mention"]])
    return list(dict.fromkeys(row["suggestion_id"] for row in rows))


def _near(db: Database, target: Floats, floor: float) -> Sequence[str]:
    close: list[tuple[float, str]] = []
    for keys, vectors in tracked_needs.vector_pages(db):
        similarity = vectors @ target
        close += [(-similarity[row], keys[row]) for row in np.flatnonzero(similarity >= floor)]
    return [key for _, key in sorted(close)]
