"""Notice a list whose pages go round in a circle."""

from collections.abc import Iterable

from suggestmine.errors import SetupError

_STALE_PAGES = 5  # a list that changes while we read it repeats a little


class PageGuard:
    def __init__(self, name: str) -> None:
        self._name, self._stale = name, 0
        self.seen: set[int] = set()

    def check(self, ids: Iterable[int]) -> None:
        known = len(self.seen)
        self.seen.update(ids)
        self._stale = self._stale + 1 if len(self.seen) == known else 0
        if self._stale == _STALE_PAGES:
            raise SetupError(
                f"{self._name}: the pages go on without bringing anything new. "
                "What was saved is whole; try again later."
            )
