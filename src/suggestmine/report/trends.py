"""Which groups are rising, and which are new since the previous run."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from suggestmine.report.significance import MIN_PEOPLE, Comparison, supported
from suggestmine.workspace.findings import Origin
from suggestmine.workspace.groups import Group
from suggestmine.workspace.runs import run_time
from suggestmine.workspace.store import Database

_WINDOW_DAYS = (7, 14, 30, 60, 90, 180, 365, 730)
_MIN_SHARE, _MAX_SHARE = 0.15, 0.55  # of the dated records, in a recent window
_STRAY_SHARE = 0.01  # exports hold a few dates such as 1970-01-01


@dataclass(frozen=True)
class Rise:
    days: int
    counts: Comparison  # the people of so many last days, against the earlier ones


@dataclass(frozen=True)
class Trends:
    first_day: str
    last_day: str
    chart_from: str  # the first day, strays aside
    records_by_day: dict[str, int]
    window_days: list[int]  # empty where the dates are too bunched to compare
    rising: dict[str, Rise]  # by group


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
    rising = _rising(origins, groups, windows)
    chart_from = days[int(len(days) * _STRAY_SHARE)]
    return Trends(days[0], days[-1], chart_from, dict(Counter(days)), list(windows), rising)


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
        if _MIN_SHARE <= 1 - bisect_left(days, start) / len(days) <= _MAX_SHARE
    }


def _rising(
    origins: Collection[Origin], groups: Sequence[Group], windows: dict[int, str]
) -> dict[str, Rise]:
    """Each group's surest window. Trying several counts towards the correction."""
    tested = [group for group in groups if group.people >= MIN_PEOPLE]
    candidates = []
    for length, since in windows.items():
        recent_total, earlier_total = _people(origins, since)
        for group in tested:
            recent, earlier = _people((member.origin for member in group.members), since)
            counts = Comparison(recent, recent_total, earlier, earlier_total)
            candidates.append((group.group_id, Rise(length, counts)))
    surest_first = supported([rise.counts for _, rise in candidates], len(candidates))
    return dict(candidates[index] for index in reversed(surest_first))


def _people(origins: Iterable[Origin], since: str) -> tuple[int, int]:
    """Those who wrote since that day, and those who wrote before it."""
    seen = {(origin.person, origin.time >= since) for origin in origins if origin.time}
    recent = sum(is_recent for _, is_recent in seen)
    return recent, len(seen) - recent
