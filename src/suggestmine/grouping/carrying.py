"""Hand the ids of earlier groups on to fresh ones, and with them what the user said about each."""

from collections import Counter
from collections.abc import Collection, Mapping

from suggestmine.text.normalise import short_hash


def carry_ids(
    fresh: Mapping[str, str],
    earlier: Mapping[str, str],
    corrected: Collection[str],
    moved: Collection[str],
) -> dict[str, str]:
    """The final group of each mention in `fresh`.

    An id goes to the fresh group that has most of its unmoved members, `corrected` ones first.
    One of those that finds its place taken keeps its members there, so no title or status is lost.
    A fresh group that is mostly `moved` mentions follows them: that is how a merge carries over.
    """
    unmoved = (fresh.keys() & earlier.keys()) - set(moved)
    overlaps = Counter((earlier[key], fresh[key]) for key in unmoved)
    ranked = sorted(overlaps, key=lambda pair: (pair[0] not in corrected, -overlaps[pair], pair))
    names: dict[str, str] = {}
    homes: dict[str, str] = {}
    for old, group in ranked:
        if old not in homes:
            homes[old] = group
            names.setdefault(group, old)
    known = Counter(group for key, group in fresh.items() if key in earlier)
    moves = Counter((earlier[key], fresh[key]) for key in moved if key in fresh)
    for (target, group), count in moves.items():
        if 2 * count > known[group] and names.get(group) not in corrected:
            names[group] = target
    taken = set(earlier.values())

    def final(key: str, group: str) -> str:
        old = earlier.get(key, "")
        if old in corrected and homes.get(old) == group:
            return old
        while group not in names and group in taken:  # the id of a group that went elsewhere
            group = f"g{short_hash(group)}"
        return names.get(group, group)

    return {key: final(key, group) for key, group in fresh.items()}
