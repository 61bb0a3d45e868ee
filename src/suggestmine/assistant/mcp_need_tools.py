"""The tools that count. A docstring is what the assistant reads about its tool."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from suggestmine.assistant.mcp_figures import Figures
from suggestmine.assistant.mcp_filters import Filters, chosen_values, column_named
from suggestmine.assistant.mcp_replies import TITLE_CHARS, Json, cut, paged
from suggestmine.assistant.mcp_selection import Selection, pooled
from suggestmine.assistant.mcp_workspace import Watched
from suggestmine.editing.actions import Name
from suggestmine.report.contents import Contents
from suggestmine.report.differences import Cell, find_differences
from suggestmine.report.segments import Column
from suggestmine.text.normalise import words
from suggestmine.workspace.findings import Finding, Origin
from suggestmine.workspace.groups import Group

Limit = Annotated[int, Field(ge=1, le=50)]
Offset = Annotated[int, Field(ge=0, lt=2**53, description="The last reply's next_offset.")]
Order = Annotated[
    Literal["people", "growth", "cost"],
    Field(description="Cost is how far the mean rating would rise without it; no proof of cause."),
]
_EVERYONE = Filters()
_VALUES_NAMED, _VALUES_COMPARED, _MOST_VALUES_COMPARED = 6, 6, 12
_PHRASES, _LEADING = 3, 3
_CONTEXT_CHARS, _CONTEXT_COLUMNS = 1200, 20


class NeedTools:
    def __init__(self, workspace: Watched) -> None:
        self._workspace = workspace

    def overview(
        self,
        column: Annotated[Name | None, Field(description="List all its values instead.")] = None,
        offset: Offset = 0,
    ) -> Json:
        """Start here: what feedback this workspace holds, from when, and the columns that you can
        filter and compare by, each with its commonest values and their people."""
        contents = self._workspace.contents()
        if column:
            own = column_named(contents, column)
            values = [{"value": v, "people": n} for v, n in _census(own, contents.origins).items()]
            return {"column": own.name} | paged("values", values, dict, 100, offset)

        def describe(own: Column) -> Json:
            people = _census(own, contents.origins)
            named = [value for value in people if len(value) <= TITLE_CHARS][:_VALUES_NAMED]
            return {
                "name": own.name,
                "people_with_a_value": len(
                    {origin.person for origin in contents.origins if own.values.get(origin.key)}
                ),
                "values": {value: people[value] for value in named},
                "more_values": len(people) - len(named) or None,
            }

        return _totals(contents) | paged("columns", contents.columns, describe, 50, offset)

    def themes(
        self,
        filters: Filters = _EVERYONE,
        order: Order = "people",
        limit: Limit = 12,
        offset: Offset = 0,
    ) -> Json:
        """The broad subjects that people complain or ask about, each with its people, their share
        of those who wrote, its trend and its leading needs. A theme has more people than any of
        its needs, so it shows a trend sooner."""
        selection = Selection(self._workspace.contents(), filters)
        figures = Figures(selection, selection.tested_themes)

        def describe(theme: Group) -> Json:
            needs = [need for need in selection.needs if need.theme_id == theme.group_id]
            leading = [{"title": _title(need), "people": need.people} for need in needs[:_LEADING]]
            named = {"theme_id": theme.group_id, "title": _title(theme)}
            return named | figures.of(theme) | {"needs": len(needs), "leading": leading}

        themes = figures.ranked(selection.themes, order)
        return _headline(selection) | paged("themes", themes, describe, limit, offset)

    def needs(
        self,
        filters: Filters = _EVERYONE,
        order: Order = "people",
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Json:
        """The specific things that people complain about or ask for, ranked, each with its people,
        their share of those who wrote, its trend and a few of their phrases. To count those who
        raise a subject under any need, give `filters.words` and read `any_of_these`."""
        contents = self._workspace.contents()
        selection = Selection(contents, filters)
        figures = Figures(selection, selection.tested)

        def describe(need: Group) -> Json:
            return _about(need) | figures.of(need) | {"customer_phrases": _phrases(need)}

        needs = figures.ranked(selection.needs, order)
        return _headline(selection) | paged("needs", needs, describe, limit, offset)

    def quotes(
        self,
        group_id: Annotated[
            Name | None, Field(description="A need; by default, all that the filters leave.")
        ] = None,
        filters: Filters = _EVERYONE,
        context: Annotated[
            bool, Field(description="Add the review around each quote, and its columns.")
        ] = False,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Json:
        """People's own sentences, latest first, with their dates, ratings and links;
        `customer_phrase` is the part that raises the need. Read some before you rely on a need's
        title. Give the filters that you found the need with."""
        selection = Selection(self._workspace.contents(), filters)
        needs = [selection.group(group_id)] if group_id else selection.needs
        # A sentence that raises several needs is given with the largest.
        raising = {m.finding.suggestion_id: m for need in needs[::-1] for m in need.mentions}
        members = pooled("", "", needs).members if needs else []
        members.sort(key=lambda member: (member.origin.time or "", member.score), reverse=True)

        def describe(finding: Finding) -> Json:
            mention = raising[finding.suggestion_id]
            is_whole = words(mention.text) == words(finding.text)
            part = {
                "group_id": None if group_id else mention.group_id,
                "customer_phrase": None if is_whole else cut(mention.text),
            }
            return part | quoted(finding) | (_context(finding) if context else {})

        people = len({member.origin.person for member in members})
        about = (_about(needs[0]) if group_id else {}) | {"people": people}
        return about | paged("quotes", members, describe, limit, offset)

    def compare(
        self,
        by: Annotated[Name, Field(description="A column, or year, quarter or month.")],
        level: Literal["theme", "need"] = "theme",
        group_id: Annotated[Name | None, Field(description="Only this need.")] = None,
        filters: Filters = _EVERYONE,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Json:
        """Themes or needs between segments, or over time. `share` is of those who wrote with that
        value. `difference` is there only where it differs from `others_share` beyond chance. It
        gives the largest values and those that differ, or the latest periods; to choose the values,
        name them under this column in `filters.where`."""
        contents = self._workspace.contents()
        periods = list(_periods(contents.origins))
        column = column_named(contents, by, periods)
        chosen = {own.name: values for own, values in chosen_values(contents, filters)}
        singled = chosen.pop(column.name, None)  # as a filter, it would leave nobody to compare
        where = {name: sorted(values) for name, values in chosen.items()}
        selection = Selection(contents, filters.model_copy(update={"where": where}))
        of_themes = level == "theme" and not group_id
        rows = selection.themes if of_themes else selection.needs
        tested = selection.tested_themes if of_themes else selection.tested
        if group_id:
            rows = [selection.group(group_id)]
            tested = tested if rows[0] in tested else rows
        cells: dict[str, dict[str, Cell]] = {row.group_id: {} for row in tested}
        raised = [[member.origin for member in row.members] for row in tested]
        for cell in find_differences(selection.origins, [column], raised):
            cells[tested[cell.row].group_id][cell.value] = cell
        wrote = _census(column, selection.origins)
        usual = [value for value in wrote if value in singled] if singled else None
        if any(column is period for period in periods):
            usual = sorted(wrote)[-_MOST_VALUES_COMPARED:]

        def describe(row: Group) -> Json:
            own = cells[row.group_id]
            differing = [value for value, cell in own.items() if cell.difference]
            values = list(wrote)[:_VALUES_COMPARED] + differing if usual is None else usual
            shown = list(dict.fromkeys(values))[:_MOST_VALUES_COMPARED]
            return {
                "theme_id" if of_themes else "group_id": row.group_id,
                "title": _title(row),
                "values": [_cell(value, wrote[value], own.get(value)) for value in shown],
            }

        about = {"by": column.name, "values_in_all": len(wrote)}
        return about | paged("rows", rows, describe, limit, offset)


def quoted(finding: Finding) -> Json:
    origin = finding.origin
    return {
        "suggestion_id": finding.suggestion_id,
        "customer_text": cut(finding.text),
        "day": origin.time and origin.time[:10],
        "rating": origin.rating,
        "source": origin.source,
        "record_id": origin.record_id,
        "link": origin.link,
    }


def _context(finding: Finding) -> Json:
    origin, field = finding.origin, finding.field
    columns = list(origin.segments.items())[:_CONTEXT_COLUMNS]
    around = cut(field.text, _CONTEXT_CHARS, finding.start - _CONTEXT_CHARS // 3)
    return {
        "context": {
            "question": cut(field.question),
            "customer_text": around,
            "author_name": cut(origin.author, TITLE_CHARS),
            "values": {name: cut(value, TITLE_CHARS) for name, value in columns},
        }
    }


def _totals(contents: Contents) -> Json:
    summary, trends, news = contents.summary, contents.trends, contents.news
    return {
        "subject": contents.subject,
        "records": summary["records"],
        "people": summary["people"],
        "skipped": summary["total_skipped"] or None,
        "first_day": trends and trends.first_day,
        "last_day": trends and trends.last_day,
        "latest_import": news and {"day": news.day, "records": news.records},
        "is_anonymised": contents.is_anonymised,
        "findings": summary["kinds"],
        "domains": summary["domains"],
        "themes": len(contents.themes),
        "needs": len(contents.needs),
        "tips": len(contents.tips),
        "threads": Counter(thread.triage.status for thread in contents.threads) or None,
        "waiting_threads": sum(thread.needs_attention for thread in contents.threads) or None,
    }


def _headline(selection: Selection) -> Json:
    """Who wrote, and those of them who raise any of the needs that are listed."""
    together = [pooled("", "", selection.needs)] if selection.needs else []
    figures = Figures(selection, together)
    any_of_these = figures.of(together[0]) if together else {"people": 0}
    return figures.population(selection) | {"any_of_these": any_of_these}


def _about(need: Group) -> Json:
    return {
        "group_id": need.group_id,
        "title": _title(need),
        "theme": cut(need.theme, TITLE_CHARS),
        "nature": need.nature,
        "status": need.status,
    }


def _phrases(need: Group) -> list[str | None]:
    """The lead's, then the latest people's: several show when a title is off."""
    latest = sorted(
        need.mentions,
        key=lambda own: (own.finding is need.lead, own.finding.origin.time or ""),
        reverse=True,
    )
    by_person: dict[int, str] = {}
    for mention in latest:
        by_person.setdefault(mention.finding.origin.person, mention.text)
    return [cut(text, TITLE_CHARS) for text in list(dict.fromkeys(by_person.values()))[:_PHRASES]]


def _title(group: Group) -> str | None:
    return cut(group.title, TITLE_CHARS)


def _census(column: Column, origins: list[Origin]) -> dict[str, int]:
    """The people with each value, the largest first."""
    counts = {value: len(people) for value, people in column.people_by_value(origins).items()}
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _periods(origins: list[Origin]) -> Iterator[Column]:
    months = {origin.key: origin.time[:7] for origin in origins if origin.time}
    if months:
        yield Column("year", "segment", {key: (month[:4],) for key, month in months.items()})
        quarters = {key: (f"{m[:4]}-Q{(int(m[5:]) + 2) // 3}",) for key, m in months.items()}
        yield Column("quarter", "segment", quarters)
        yield Column("month", "segment", {key: (month,) for key, month in months.items()})


def _cell(value: str, wrote: int, cell: Cell | None) -> Json:
    people = cell.counts.inside if cell else 0
    own = {"value": cut(value, TITLE_CHARS), "people": people, "wrote": wrote}
    if not cell or not cell.counts.outside_total:
        return own | {"share": people / wrote}
    others = cell.counts.outside / cell.counts.outside_total
    return own | {"share": people / wrote, "others_share": others, "difference": cell.difference}
