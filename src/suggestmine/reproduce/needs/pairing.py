"""How well the largest groups match a reader's commonest needs, as sets of records."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet

import numpy as np
from scipy.optimize import linear_sum_assignment

Records = Mapping[str, AbstractSet[str]]


def records_by_name(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """From (name, record), in the order that the names first come."""
    records = defaultdict(set)
    for name, record in pairs:
        records[name].add(record)
    return dict(records)


def paired_f1(wanted: Records, found: Records, count: int = 10) -> float:
    """The mean F1 of the `count` largest wanted sets, each paired with its own one of twice as
    many found sets. A missed, split, lumped or buried need all lower it."""
    needs, groups = _largest(wanted, count), _largest(found, 2 * count)
    f1 = np.array([[2 * len(n & g) / (len(n) + len(g)) for g in groups] for n in needs])
    return float(f1[linear_sum_assignment(f1, maximize=True)].sum() / len(needs))


def _largest(records: Records, count: int) -> list[AbstractSet[str]]:
    return sorted(records.values(), key=len, reverse=True)[:count]
