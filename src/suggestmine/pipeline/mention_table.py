"""A workspace's mentions and their vectors in memory, read once for all who need them."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import Floats
from suggestmine.workspace import mentions
from suggestmine.workspace.mentions import Placed
from suggestmine.workspace.store import Database

_ROWS_AT_ONCE = 1000


class MentionTable:
    """It stays true while groups are given only through `place`."""

    def __init__(self, db: Database, groups: Collection[str] | None = None) -> None:
        """Of all groups, or only of these."""
        self._db, self._is_whole = db, groups is None
        self.placed = mentions.placed_mentions(db, groups)

    @property
    def has_new(self) -> bool:
        return any(m.is_new for m in self.placed)

    @cached_property
    def _vectors(self) -> tuple[dict[str, int], NDArray[np.float16]]:
        return mentions.all_vectors(self._db)

    def vectors_of(self, placed: Sequence[Placed]) -> Floats:
        """A copy."""
        if not self._is_whole:
            return mentions.vectors_of(self._db, [m.key for m in placed])
        places, stored = self._vectors
        rows = [places[m.key] for m in placed]
        vectors = np.empty((len(rows), stored.shape[1]), np.float32)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            page = slice(start, start + _ROWS_AT_ONCE)
            vectors[page] = stored[rows[page]]
        return vectors

    def __getitem__(self, rows: list[int]) -> Floats:
        """The vectors of those rows of `placed`."""
        return self.vectors_of([self.placed[row] for row in rows])

    def place(self, groups: Mapping[str, str]) -> None:
        """Store the model's choice of group for these mentions, by key."""
        mentions.store_groups(self._db, groups)
        changed = {
            m.key: Placed(m.key, m.group_id if m.is_moved else groups[m.key], False, *m[3:])
            for m in self.placed
            if m.key in groups
        }
        # A near miss is a finding once its main mention has a group.
        changed |= {m.key: m for m in mentions.placed_in_near_misses(self._db, groups)}
        self.placed = [changed.pop(m.key, m) for m in self.placed]
        if changed:
            self.placed = sorted([*self.placed, *changed.values()])
