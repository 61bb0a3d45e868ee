"""What two exports show of each other as wholes: whether they overlap, and whether their ids hold.

No one column can be trusted: ids restart, authors are renamed, and many people answer "Nothing".
But a long text that each export holds once is no coincidence. Such *anchors* show how the rest of
the two exports relate.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice

from suggestmine.identity.rows import Export, Row, conflict, has_other_id, may_be

Pair = tuple[Row, Row]  # the later export's row, and the earlier one's
Key = Callable[[Row], Hashable]
Test = Callable[[Row, Row], bool]

_NEARLY_ALL = 0.9
_MANY_ANCHORS = 0.05  # of the smaller export
_ROWS_PER_ANCHOR = 4  # in a stretch that both exports hold
_TRIES = 200  # for one row, among equal answers


class LaterExport:
    def __init__(self, export: Export, rows: Sequence[Row]) -> None:
        self.export = export
        self.positions = range(rows[0].position, rows[-1].position + 1)
        self.by_text: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            self.by_text[row.text_digest].append(row)


class Comparison:
    """`twins` are the earlier export's rows whose text the later one has, as its `rows`."""

    def __init__(
        self, later: LaterExport, earlier: Export, twins: Sequence[Row], shared_ids: int
    ) -> None:
        texts = Counter(twin.text_digest for twin in twins)
        self.rows, self.twins = [row for text in texts for row in later.by_text[text]], twins
        self._has_threads = all(any(row.thread_id for row in side) for side in (self.rows, twins))
        self._positions = later.positions
        self.anchors = {
            row: twin
            for twin in twins
            if texts[twin.text_digest] == 1 == len(later.by_text[twin.text_digest])
            for row in later.by_text[twin.text_digest]
            if (row.is_distinctive or (row.has_exact_time and row.time == twin.time))
            and may_be(row, twin)
            and self.text(row) == self.text(twin)
        }
        self._weigh_order()
        self._weigh_ids(later.export, earlier, shared_ids)
        self._weigh_overlap(later.export, earlier)

    def text(self, row: Row) -> Hashable:
        return (row.text_digest, row.thread_id) if self._has_threads else row.text_digest

    def pairs(self, rows: Iterable[Row], twins: Iterable[Row], key: Key, test: Test) -> list[Pair]:
        """One to one and in order, among those with the same text and key."""
        waiting: defaultdict[Hashable, deque[Row]] = defaultdict(deque)
        for twin in twins:
            waiting[self.text(twin), key(twin)].append(twin)
        pairs = []
        for row in rows:
            queue = waiting.get((self.text(row), key(row)), deque())
            if found := next((twin for twin in islice(queue, _TRIES) if test(row, twin)), None):
                queue.remove(found)
                pairs.append((row, found))
        return pairs

    def lies_outside(self, twin: Row) -> bool:
        """Whether the rows' order puts it before the later export's start, or past its end."""
        return any(
            offset + direction * twin.position not in self._positions
            for direction, offset in self.order.items()
        )

    def _weigh_order(self) -> None:
        """The anchors' one offset, by direction, if they keep their order or reverse it."""
        self.order = {}
        for direction in (1, -1) if len(self.anchors) > 1 else ():
            offsets = {a.position - direction * b.position for a, b in self.anchors.items()}
            if len(offsets) == 1:
                self.order[direction] = offsets.pop()

    def _weigh_ids(self, later: Export, earlier: Export, shared: int) -> None:
        pairs = self.pairs(self.rows, self.twins, lambda row: row.record_id, lambda *_: True)
        agreeing = [row for row, twin in pairs if may_be(row, twin)]
        # The same file again, though its times are now read differently.
        is_reread = later.is_like(earlier) and _is_most(
            [row for row, twin in pairs if not conflict(row.author, twin.author)], shared
        )
        moved = sum(row.record_id != twin.record_id for row, twin in self.anchors.items())
        self.ids_hold = (is_reread or _is_most(agreeing, shared)) and moved <= len(agreeing)
        self.all_ids_hold = self.ids_hold and len(agreeing) >= shared and not moved

    def _weigh_overlap(self, later: Export, earlier: Export) -> None:
        smaller, larger = sorted((later.records, earlier.records))
        anchors = self.anchors
        exact = self.pairs(self.rows, self.twins, lambda row: row.time, may_be)
        taken = {row for pair in exact for row in pair}
        rows, twins = ([r for r in side if r not in taken] for side in (self.rows, self.twins))
        alike = [row for row, _ in exact + self.pairs(rows, twins, lambda _: None, may_be)]
        has_many_anchors = len(anchors) >= _MANY_ANCHORS * smaller and (
            len(anchors) > 1 or any(not has_other_id(*pair) for pair in anchors.items())
        )
        # A long export holds the few common answers of a short one by chance.
        is_telling = has_many_anchors or (
            2 * len(alike) >= larger
            and (
                _is_varied(alike) or later.source == earlier.source or all(r.author for r in alike)
            )
        )
        self.is_contained = (
            is_telling
            and len(alike) >= _NEARLY_ALL * smaller
            and _outweigh_the_rest(alike, smaller)
        )
        shares_a_stretch = len(anchors) > 1 and all(map(_is_dense, (anchors, anchors.values())))
        self.overlaps = self.is_contained or self.ids_hold or has_many_anchors or shares_a_stretch


def _is_dense(anchors: Iterable[Row]) -> bool:
    positions = [row.position for row in anchors]
    return max(positions) - min(positions) < _ROWS_PER_ANCHOR * len(positions)


def _is_most(rows: list[Row], total: int) -> bool:
    return _outweigh_the_rest(rows, total) and _is_varied(rows)


def _outweigh_the_rest(rows: list[Row], total: int) -> bool:
    """Equal answers count once, since they agree by chance too."""
    return len({row.text_digest for row in rows}) > total - len(rows)


def _is_varied(rows: list[Row]) -> bool:
    """One common answer proves nothing, however often it agrees."""
    return any(row.is_distinctive or row.text_digest != rows[0].text_digest for row in rows)
