"""A short Markdown summary to paste into chat."""

import re
from collections import Counter
from collections.abc import Iterator

from suggestmine.report.contents import Contents
from suggestmine.report.cost import find_costs
from suggestmine.report.shown_threads import ShownThread
from suggestmine.report.significance import Comparison
from suggestmine.report.trends import since_day
from suggestmine.workspace.groups import Group

_LINES = 5
_NEED_LINES, _TIP_LINES = 10, 3
_TITLE_CHARS = 120
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#$]")
# Chat programs ping people and fetch previews whatever Markdown says; an invisible break stops it.
_PING_OR_LINK = re.compile(r"(?<=@)(?=\w)|(?<=:)(?=//)|(?<=www)(?=\.)", re.IGNORECASE)
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def digest(contents: Contents) -> str:
    summary = contents.summary
    skipped = sum(summary["total_skipped"].values())
    lines = [
        f"# What people ask for: {_plain(contents.subject)}",
        "",
        f"{_count(summary['suggestions'], 'finding')} in {_count(summary['records'], 'record')}"
        + (f", up to {contents.trends.last_day}." if contents.trends else ".")
        + (f" {_count(skipped, 'row')} skipped." if skipped else ""),
    ]
    sections = (
        _threads(contents),
        _repeats(contents),
        _news(contents),
        *_shifts(contents),
        _shipped(contents),
        *_leading(contents),
        _costs(contents),
    )
    for section in map(list, sections):
        if len(section) > 1:
            lines += ["", f"## {section[0]}", "", *(f"- {line}" for line in section[1:])]
    return "\n".join(lines) + "\n"


def _threads(contents: Contents) -> Iterator[str]:
    waiting = [thread for thread in contents.threads if thread.needs_attention]
    counts = Counter(thread.triage.status.replace("_", " ") for thread in waiting)
    yield "Threads that need attention: " + ", ".join(f"{n:,} {s}" for s, n in counts.most_common())
    for thread in waiting[:_LINES]:
        since = thread.triage.waiting_since
        status = thread.triage.status.replace("_", " ")
        answers = "; ".join(map(_title, contents.related.answers_to(thread)))
        line = f"**{_title(thread)}**: {status}" + (f" since {since.date()}" if since else "")
        yield line + (f". May be answered in: {answers}" if answers else "")


def _repeats(contents: Contents) -> Iterator[str]:
    yield "Worth a FAQ entry"
    for repeats in contents.related.repeats[:_LINES]:
        yield f"**{_title(repeats.threads[0])}**: asked by {_people(repeats.people)}"


def _title(thread: ShownThread) -> str:
    return _plain(thread.title or thread.triage.problem or thread.thread_id)


def _news(contents: Contents) -> Iterator[str]:
    if not (news := contents.news):
        return
    yield f"New on {news.day}: {_count(news.records, 'record')}"
    grown = [group for group in contents.groups if group.group_id in news.people]
    for group in sorted(grown, key=lambda group: -news.people[group.group_id])[:_LINES]:
        added = news.people[group.group_id]
        if added == group.people:
            yield f"{_name(group)}: new, {_people(added)}"
        else:
            yield f"{_name(group)}: {added:,} more, now {_people(group.people)}"


def _shifts(contents: Contents) -> Iterator[list[str]]:
    if not (trends := contents.trends):
        return
    for heading, shifts in (("Rising", trends.rising), ("Falling", trends.falling)):
        moved = [(g, shifts[g.group_id]) for g in contents.groups if g.group_id in shifts][:_LINES]
        yield [heading, *(_against(g, s.counts, f"in the last {s.days} days") for g, s in moved)]


def _shipped(contents: Contents) -> Iterator[str]:
    yield "Since it was marked shipped"
    for group in contents.groups:
        if day := contents.shipped.get(group.group_id):
            counts = since_day(contents.origins, group, day)
            if counts.inside_total:
                yield _against(group, counts, f"since {day}")


def _against(group: Group, counts: Comparison, when: str) -> str:
    return (
        f"{_name(group)}: {counts.inside:,} of {_people(counts.inside_total)} {when}, "
        f"against {counts.outside:,} of {counts.outside_total:,} before"
    )


def _costs(contents: Contents) -> Iterator[str]:
    costs = find_costs(contents.origins, contents.needs)
    rated = [(group, costs[group.group_id]) for group in contents.needs if group.group_id in costs]
    clear = [(group, cost) for group, cost in rated if cost.gap + cost.margin < 0]
    yield "With the lowest ratings, by reach (no proof of cause)"
    for group, cost in sorted(clear, key=lambda pair: -pair[1].drag)[:_LINES]:
        yield (
            f"{_name(group)}: {_count(cost.records, 'record')} rate {-cost.gap:.1f} "
            f"± {cost.margin:.1f} below the others"
        )


def _leading(contents: Contents) -> Iterator[list[str]]:
    def ranked(groups: list[Group]) -> Iterator[str]:
        return (f"{_name(group)}: {_people(group.people)}" for group in groups)

    themes = (f"**{_plain(t.title)}**: {_people(t.people)}" for t in contents.themes[:_LINES])
    yield ["Top needs", *ranked(contents.needs[:_NEED_LINES])]
    yield ["Top themes", *themes]
    yield ["Top tips", *ranked(contents.tips[:_TIP_LINES])]


def _name(group: Group) -> str:
    return f"**{_plain(group.title)}**" + (f" ({group.status})" if group.status else "")


def _plain(text: str) -> str:
    line = " ".join(_INVISIBLE.sub(" ", text).split())
    if len(line) > _TITLE_CHARS:
        line = line[: _TITLE_CHARS - 1].rstrip() + "…"
    return _PING_OR_LINK.sub("\u200b", _MARKUP.sub(r"\\\g<0>", line))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _people(number: int) -> str:
    return "1 person" if number == 1 else f"{number:,} people"
