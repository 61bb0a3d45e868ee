"""Gather groups into a few themes, each under the nearest of the pack's stock names.

The pack projects a need's vector into a space where needs of one theme are close. There, Ward's
method merges the groups, each counting for its people.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.text.normalise import stems

_FEWEST, _MOST, _FOR_TENFOLD_PEOPLE = 6, 14, 3.7
_LEADING_GROUPS = 400  # form the themes; the rest join the nearest
_CENTRING = 0.5
# A name that few providers have is seldom right for another, unless its people use the word too.
_USUAL_NAME_BONUS, _SAID_NAME_BONUS, _SAID_BY_SHARE = 0.07, 0.15, 0.1


@dataclass(frozen=True)
class StockThemes:
    names: Sequence[str]
    vectors: Floats
    uses: Sequence[int]  # how many of the training sets have each name
    projection: Floats  # (theme width, need width)

    def project(self, vectors: Floats) -> Floats:
        return unit_rows(vectors @ self.projection.T)


def form_themes(
    centres: Floats,
    people: Floats,
    phrases: Sequence[Sequence[str]],
    stock: StockThemes,
    taken: Collection[str] = (),
) -> list[str]:
    """A theme's name for each group, beside the themes whose names are `taken`."""
    points = stock.project(centres)
    mean = _CENTRING * (people @ points) / people.sum()
    points = unit_rows(points - mean)
    leading = np.argsort(-people, kind="stable")[:_LEADING_GROUPS]
    count = int(np.clip(_FOR_TENFOLD_PEOPLE * np.log10(people.sum()), _FEWEST, _MOST).round())
    count = max(count - len(taken), count // 2)
    themes = unit_rows(_ward_centres(points[leading], people[leading], count))
    fits = themes @ unit_rows(stock.vectors - mean).T
    fits += _USUAL_NAME_BONUS * np.log(stock.uses, dtype=np.float32)
    nearest = (points @ themes.T).argmax(axis=1)
    in_names = list(map(stems, stock.names))
    for theme, own in enumerate(fits):
        own += _SAID_NAME_BONUS * _how_said(in_names, chain(*compress(phrases, nearest == theme)))
    names = _distinct_best(np.where([name in taken for name in stock.names], -np.inf, fits))
    return [stock.names[names[theme]] for theme in nearest]


def join_themes(
    centres: Floats, people: Floats, known: Sequence[str | None], stock: StockThemes
) -> list[str]:
    """Groups with no theme take the nearest of those that the others have."""
    points, names = stock.project(centres), sorted(set(filter(None, known)))
    shares = (np.array(names)[:, None] == np.array([theme or "" for theme in known])) * people
    nearest = (points @ unit_rows(shares @ points).T).argmax(axis=1)
    return [theme or names[row] for theme, row in zip(known, nearest.tolist(), strict=True)]


def _how_said(names: Sequence[Collection[str]], phrases: Iterable[str]) -> Floats:
    """From 0 to 1 for each name's stems, by how many of the phrases have the least used."""
    said = list(map(stems, phrases))
    users, enough = Counter(chain(*said)), max(1.0, _SAID_BY_SHARE * len(said))
    counts = [min((users[stem] for stem in name), default=0) for name in names]
    return np.minimum(1, np.array(counts, np.float32) / enough)


def _distinct_best(fits: Floats) -> dict[int, int]:
    """A column for each row, the best fits choosing first. `fits` is overwritten."""
    chosen = {}
    for _ in range(len(fits)):
        row, column = divmod(int(fits.argmax()), fits.shape[1])
        chosen[row], fits[row], fits[:, column] = column, -np.inf, -np.inf
    return chosen


def _ward_centres(points: Floats, weights: Floats, count: int) -> Floats:
    """SciPy's Ward takes no weights."""
    points, weights = points.copy(), weights.copy()
    is_left = np.ones(len(points), bool)

    def costs_of(row: int) -> Floats:
        gaps = points - points[row]
        own = np.vecdot(gaps, gaps) * weights * weights[row] / (weights + weights[row])
        own[row] = own[~is_left] = np.inf
        return own

    costs = np.array([costs_of(row) for row in range(len(points))])
    for _ in range(len(points) - count):
        keep, gone = sorted(divmod(int(costs.argmin()), len(points)))
        weights[keep] += weights[gone]
        points[keep] += (points[gone] - points[keep]) * weights[gone] / weights[keep]
        is_left[gone], costs[gone], costs[:, gone] = False, np.inf, np.inf
        costs[keep] = costs[:, keep] = costs_of(keep)
    return points[is_left]
