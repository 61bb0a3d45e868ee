"""From a model's answers about some mentions to a group for each."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from suggestmine.assistant.questions import NO_NEED
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.linkage import cluster
from suggestmine.text.normalise import short_hash
from suggestmine.workspace.refinements import Open

_SHARPNESS, _SAME_GROUP = 20, 0.1
_ROWS_AT_ONCE = 2000


def follow(
    mentions: Sequence[Open],
    vectors: Floats,
    places: Mapping[int, int],
    others: Sequence[int],
    floor: float,
) -> dict[int, int]:
    """Needs for the `others`, by a vote of the placed rows in which the nearest count most. One
    that has none near it, and none in its group, gets no need."""
    if not places:
        return {}
    voters = list(places)
    followed: dict[int, int] = {}
    ballots = np.eye(max(places.values()) + 1, dtype=np.float32)[list(places.values())]
    groups = np.unique([mention.group_id or "" for mention in mentions], return_inverse=True)[1]
    for start in range(0, len(others), _ROWS_AT_ONCE):
        rows = list(others[start : start + _ROWS_AT_ONCE])
        together = groups[rows, None] == groups[voters]
        nearness = vectors[rows] @ vectors[voters].T + _SAME_GROUP * together
        needs = (np.exp(_SHARPNESS * nearness) @ ballots).argmax(axis=1).tolist()
        has_say = together.any(axis=1) | (nearness.max(axis=1) >= floor)
        followed |= {row: need for row, need, say in zip(rows, needs, has_say, strict=True) if say}
    return followed


def group_ids(
    mentions: Sequence[Open], places: Mapping[int, int], known: Mapping[int, str], change: int
) -> dict[int, str]:
    """For each need that has mentions. A new one carries on the largest group that is mostly its
    own, so that links and ids outside the workspace hold."""
    sizes = Counter(mention.group_id for mention in mentions)
    shares = Counter((need, mentions[row].group_id) for row, need in places.items())
    ids = dict(known)
    for (need, group), count in shares.most_common():
        if need != NO_NEED and group and 2 * count > sizes[group] and group not in ids.values():
            ids.setdefault(need, group)
    needs = sorted(set(places.values()) - {NO_NEED})
    return {need: ids.get(need, f"g{short_hash('refined', change, need)}") for need in needs}


def rehouse(
    mentions: Sequence[Open], vectors: Floats, rows: Sequence[int], floor: float, change: int
) -> dict[int, str]:
    """New groups for mentions whose own has become a need that they don't raise."""
    by_group, homes = defaultdict(list), {}
    for row in rows:
        by_group[mentions[row].group_id].append(row)
    for own in by_group.values():
        for row, root in zip(own, cluster(vectors[own], floor).tolist(), strict=True):
            homes[row] = f"g{short_hash('rehoused', change, mentions[own[root]].key)}"
    return homes
