"""Pair the rows of two exports that have the same text and are the same record.

Rows are paired one to one, which keeps the equal answers of one export apart, and on the strongest
evidence first, so that a likely match never takes the place of a sure one.
"""

from itertools import product

from suggestmine.identity.comparison import Comparison, Key, Pair, Test
from suggestmine.identity.rows import (
    Row,
    agree,
    conflict,
    details_conflict,
    has_other_id,
    may_be,
)


class Known:
    """The later export's rows that have been recognised, in any earlier export."""

    def __init__(self) -> None:
        self.twins: dict[Row, Row] = {}
        self.records: set[int] = set()

    def add(self, row: Row, twin: Row) -> bool:
        """False if either is spoken for."""
        if is_free := row not in self.twins and twin.record not in self.records:
            self.twins[row] = twin
            self.records.add(twin.record)
        return is_free


class Pairing:
    def __init__(self, comparison: Comparison, known: Known) -> None:
        self.comparison, self._known = comparison, known

    def add_sure_pairs(self) -> None:
        self._match(lambda r: (r.record_id, r.time, r.author), self._has_same_id)
        self._match(lambda r: r.record_id, self._has_same_id)
        self._match(lambda r: (r.time, r.author, r.details), self._has_same_time)
        self._match(lambda r: (r.time, r.author), self._has_same_time)
        self._match(lambda r: r.time, lambda a, b: self._has_same_time(a, b) and _one_author(a, b))
        if self.comparison.overlaps:
            for anchor in self.comparison.anchors.items():
                self._known.add(*anchor)
            self._follow_neighbours()

    def add_likely_pairs(self) -> None:
        self._match(lambda r: r.time, self._has_same_time)
        self._match(lambda r: r.author, self._has_same_author)
        if self.comparison.is_contained:
            self._match(lambda r: (r.author, r.time and r.time[:10]), self._could_be)
            self._match(lambda r: r.time, self._could_be)
            self._match(lambda r: r.author, self._could_be)
            self._match(lambda _: None, self._could_be)

    def doubts(self) -> list[Row]:
        """The rows left over that nothing tells from an earlier row, nor ties to it."""
        pairs = self._free(lambda _: None, lambda a, b: self._could_be(a, b) and _one_author(a, b))
        return [row for row, _ in pairs if row.chars]

    def _has_same_id(self, row: Row, twin: Row) -> bool:
        if self.comparison.ids_hold or row.has_store_id:
            return _one_author(row, twin) or not conflict(row.time, twin.time)
        return agree(row.thread_id, twin.thread_id) and _one_author(row, twin)

    def _has_same_time(self, row: Row, twin: Row) -> bool:
        """For a common answer, a day is too little if anything else differs."""
        if not (agree(row.time, twin.time) and self._could_be(row, twin)):
            return False
        if row in self.comparison.anchors or row.has_exact_time or agree(row.author, twin.author):
            return True
        return _one_author(row, twin) and (
            self.comparison.overlaps or not details_conflict(row, twin)
        )

    def _has_same_author(self, row: Row, twin: Row) -> bool:
        return (
            agree(row.author, twin.author)
            and not conflict(row.time, twin.time)
            and self._could_be(row, twin)
            and (self.comparison.overlaps or row.is_distinctive)
        )

    def _could_be(self, row: Row, twin: Row) -> bool:
        if self.comparison.all_ids_hold and has_other_id(row, twin):
            return False
        is_placed = agree(row.time, twin.time) or not self.comparison.lies_outside(twin)
        return is_placed and may_be(row, twin)

    def _follow_neighbours(self) -> None:
        """A common answer beside a known row in both exports is known too."""
        both, known = self.comparison, self._known
        rows, twins = ({row.position: row for row in side} for side in (both.rows, both.twins))
        by_record = {twin.record: twin for twin in both.twins}
        held = ((row, known.twins[row].record) for row in both.rows if row in known.twins)
        pairs = [(row, by_record[record]) for row, record in held if record in by_record]
        for beside, twin_beside in pairs:  # which grows as it is read
            for direction, step in product(both.order or (1, -1), (1, -1)):
                row = rows.get(beside.position + step)
                twin = twins.get(twin_beside.position + step * direction)
                if not (row and twin and both.text(row) == both.text(twin)):
                    continue
                if self._could_be(row, twin) and known.add(row, twin):
                    pairs.append((row, twin))

    def _match(self, key: Key, test: Test) -> None:
        for pair in self._free(key, test):
            self._known.add(*pair)

    def _free(self, key: Key, test: Test) -> list[Pair]:
        rows = [row for row in self.comparison.rows if row not in self._known.twins]
        twins = (twin for twin in self.comparison.twins if twin.record not in self._known.records)
        return self.comparison.pairs(rows, twins, key, test) if rows else []


def _one_author(row: Row, twin: Row) -> bool:
    return not conflict(row.author, twin.author)
