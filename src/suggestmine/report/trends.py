"""Which groups are rising, falling or new, and what followed a release.

`static/trends.js` works out the same under the page's filters.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from operator import itemgetter

from suggestmine.report.significance import MIN_PEOPLE, Comparison, supported
from suggestmine.workspace.findings import Origin
from suggestmine.workspace.groups import Group
from suggestmine.workspace.runs import run_time
from suggestmine.workspace.store import Database

_WINDOW_DAYS = (7, 14, 30, 60, 90, 180, 365, 730)
_MIN_SHARE, _MAX_SHARE = 0.15, 0.55  # of the dated records, in a recent window
_USUAL_SHARE = 1 / 3
_STRAY_SHARE = 0.01  # exports hold a few dates such as 1970-01-01


@dataclass(frozen=True)
class Shift:
    days: int
    counts: Comparison  # the people of so many last days, against the earlier ones


@dataclass(frozen=True)
class Trends:
    first_day: str
    last_day: str
    chart_from: str  # the first day, strays aside
    window_days: list[int]  # empty where the dates are too bunched to compare
    rising: dict[str, Shift]  # by group
    falling: dict[str, Shift]


@dataclass(frozen=True)
class News:
    """What the latest run that added records brought."""

    run: int
    day: str
    records: int
    people: dict[str, int]  # by group: those who had not said it before


def find_trends(origins: Collection[Origin], groups: Sequence[Group]) -> Trends | None:
    """A group rises when its share of the people who wrote does, so growth alone is no trend."""
    days = sorted(origin.time[:10] for origin in origins if origin.time)
    if not days:
        return None
    windows = _recent_windows(days)
    chart_from = days[int(len(days) * _STRAY_SHARE)]
    return Trends(days[0], days[-1], chart_from, list(windows), *_shifts(origins, groups, windows))


def usual_shifts(origins: Collection[Origin], groups: Sequence[Group]) -> dict[str, Shift]:
    """By group, untested, in the window that holds nearest a third of the dated records."""
    days = sorted(origin.time[:10] for origin in origins if origin.time)
    if not days or not (windows := _recent_windows(days)):
        return {}
    length = min(windows, key=lambda n: abs(_share_since(days, windows[n]) - _USUAL_SHARE))
    everyone, since = _Writers(origins), windows[length]
    return {g.group_id: Shift(length, _counts(_writers_of(g), everyone, since)) for g in groups}


def since_day(origins: Collection[Origin], group: Group, day: str) -> Comparison:
    """Those who raise it from that day on, against those before."""
    return _counts(_writers_of(group), _Writers(origins), day)


def find_news(db: Database, origins: Collection[Origin], groups: Sequence[Group]) -> News | None:
    runs = {origin.first_run for origin in origins}
    if len(runs) < 2:
        return None
    run = max(runs)
    time = run_time(db, run)
    people = {}
    for group in groups:
        earlier = {m.origin.person for m in group.members if m.origin.first_run < run}
        if len(earlier) < group.people:
            people[group.group_id] = group.people - len(earlier)
    return News(run, time[:10], sum(origin.first_run == run for origin in origins), people)


def _recent_windows(days: list[str]) -> dict[int, str]:
    """The windows that end on the last day and hold a fair share: each length's first day."""
    last = date.fromisoformat(days[-1]).toordinal()
    starts = {n: date.fromordinal(last - n + 1).isoformat() for n in _WINDOW_DAYS if n < last}
    return {
        length: start
        for length, start in starts.items()
        if _MIN_SHARE <= _share_since(days, start) <= _MAX_SHARE
    }


def _share_since(days: list[str], start: str) -> float:
    return 1 - bisect_left(days, start) / len(days)


def _shifts(
    origins: Collection[Origin], groups: Sequence[Group], windows: dict[int, str]
) -> tuple[dict[str, Shift], dict[str, Shift]]:
    """The rising and the falling, each in its surest window. Trying several windows, and both
    directions, counts towards the correction."""
    tested = [group for group in groups if group.people >= MIN_PEOPLE]
    everyone, writers = _Writers(origins), [_writers_of(group) for group in tested]
    claims = []
    for length, since in windows.items():
        for group, own in zip(tested, writers, strict=True):
            counts = _counts(own, everyone, since)
            claims += [
                (group.group_id, Shift(length, counts), way) for way in (counts, counts.mirrored)
            ]
    rising: dict[str, Shift] = {}
    falling: dict[str, Shift] = {}
    for index in supported([way for _, _, way in claims], len(claims)):
        group_id, shift, way = claims[index]
        if group_id not in rising and group_id not in falling:
            (rising if way is shift.counts else falling)[group_id] = shift
    return rising, falling


class _Writers:
    """When each person first and last wrote."""

    def __init__(self, origins: Iterable[Origin]) -> None:
        written = sorted([(o.time, o.person) for o in origins if o.time], key=itemgetter(0))
        self._lasts = sorted({person: time for time, person in written}.values())
        self._firsts = sorted({person: time for time, person in reversed(written)}.values())

    def since(self, day: str) -> int:
        return len(self._lasts) - bisect_left(self._lasts, day)

    def before(self, day: str) -> int:
        return bisect_left(self._firsts, day)


def _writers_of(group: Group) -> _Writers:
    return _Writers(member.origin for member in group.members)


def _counts(own: _Writers, everyone: _Writers, day: str) -> Comparison:
    return Comparison(own.since(day), everyone.since(day), own.before(day), everyone.before(day))
