"""What a need costs: how the records that raise it are rated, against the others.

`static/cost.js` works out the same under the page's filters.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import sqrt

from suggestmine.report.significance import MIN_PEOPLE
from suggestmine.workspace.findings import Origin
from suggestmine.workspace.groups import Group

_Z = 1.959963984540054  # of a 95% interval


@dataclass(frozen=True, slots=True)
class Cost:
    records: int  # that raise it and have a rating
    mean: float
    gap: float  # their mean less the others'
    margin: float  # half of the gap's 95% interval
    drag: float  # how far everyone's mean would rise if they rated as the others do


def find_costs(origins: Collection[Origin], groups: Iterable[Group]) -> dict[str, Cost]:
    """By group, where enough rated records raise it and enough don't.

    The interval is Student's, with one variance for both sides: four ratings that happen to be
    equal would otherwise claim to have no spread.
    """
    total, total_sum, total_squares = _moments(origins)
    costs = {}
    for group in groups:
        count, own_sum, _ = _moments({m.origin.key: m.origin for m in group.members}.values())
        others = total - count
        if min(count, others) < MIN_PEOPLE:
            continue
        mean, others_mean = own_sum / count, (total_sum - own_sum) / others
        within = max(0.0, total_squares - count * mean**2 - others * others_mean**2)
        error = sqrt(within / (total - 2) * (1 / count + 1 / others))
        gap = mean - others_mean
        costs[group.group_id] = Cost(count, mean, gap, _t(total - 2) * error, -gap * count / total)
    return costs


def _moments(origins: Iterable[Origin]) -> tuple[int, float, float]:
    ratings = [origin.rating for origin in origins if origin.rating is not None]
    return len(ratings), sum(ratings), sum(rating**2 for rating in ratings)


def _t(freedom: int) -> float:
    """Student's quantile, by the Cornish-Fisher expansion: within 0.1% from six degrees on."""
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))
