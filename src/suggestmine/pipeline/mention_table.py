"""A workspace's mentions and their vectors in memory, read once for all who need them."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from suggestmine.encoder.weights import Floats
from suggestmine.workspace import mentions
from suggestmine.workspace.mentions import Placed
from suggestmine.workspace.store import Database


class MentionTable:
    """It stays true while groups are given only through `place`."""

    def __init__(self, db: Database, groups: Collection[str] | None = None) -> None:
        """Of all groups, or only of these."""
        self._db = db
        self._placed = {m.key: m for m in mentions.placed_mentions(db, groups)}
        self._rows: dict[str, int] = {}
        self._vectors: Floats = np.empty((0, 0), np.float32)

    @property
    def placed(self) -> list[Placed]:
        """In the order of their keys."""
        return sorted(self._placed.values())

    @property
    def has_new(self) -> bool:
        return any(m.is_new for m in self._placed.values())

    def vectors_of(self, placed: Sequence[Placed]) -> Floats:
        """A copy."""
        if len(self._rows) < len(self._placed):
            missing = [key for key in self._placed if key not in self._rows]
            read = mentions.vectors_of(self._db, missing)
            self._vectors = np.concatenate([self._vectors, read]) if self._rows else read
            self._rows.update({key: row for row, key in enumerate(missing, len(self._rows))})
        return self._vectors[[self._rows[m.key] for m in placed]]

    def place(self, groups: Mapping[str, str]) -> None:
        """Store the model's choice of group for these mentions, by key."""
        mentions.store_groups(self._db, groups)
        for key, group in groups.items():
            if m := self._placed.get(key):
                self._placed[key] = Placed(key, m.group_id if m.is_moved else group, False, *m[3:])
        # A near miss is a finding once its main mention has a group.
        self._placed.update({m.key: m for m in mentions.placed_in_near_misses(self._db, groups)})
