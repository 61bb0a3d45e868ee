"""Themes and needs by segment: each value's share, and which differ by more than chance.

`static/differences.js` works out the same under the page's filters.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from suggestmine.errors import InputError
from suggestmine.report.contents import Contents
from suggestmine.report.segments import Column
from suggestmine.report.significance import MIN_PEOPLE, Comparison, supported
from suggestmine.workspace.findings import Origin


@dataclass(frozen=True, slots=True)
class Cell:
    row: int
    column: str
    value: str
    counts: Comparison  # the people with this value, against those who have only others
    difference: str | None = None  # "higher" or "lower"


def comparison(contents: Contents, by: str) -> list[dict[str, Any]]:
    """The themes, needs and tips, each by every value of a column that says it or is expected to.

    Each of the three is corrected for its own number of comparisons, as the page shows them apart.
    """
    column = _named_column(contents, by)
    tables = (
        ("theme", [(t.theme_id, t.title, t.groups) for t in contents.themes]),
        ("group", [(g.group_id, g.title, [g]) for g in contents.needs]),
        ("group", [(g.group_id, g.title, [g]) for g in contents.tips]),
    )
    lines = []
    for level, rows in tables:
        raised = [[m.origin for group in groups for m in group.members] for _, _, groups in rows]
        for cell in find_differences(contents.origins, [column], raised):
            counts = cell.counts
            others = counts.outside / counts.outside_total if counts.outside_total else None
            lines.append(
                {
                    "level": level,
                    "id": rows[cell.row][0],
                    "title": rows[cell.row][1],
                    "value": cell.value,
                    "people": counts.inside,
                    "share": counts.inside / counts.inside_total,
                    "wrote": counts.inside_total,
                    "others_share": others,
                    "difference": cell.difference,
                }
            )
    return lines


def find_differences(
    origins: Collection[Origin], columns: Sequence[Column], rows: Sequence[Sequence[Origin]]
) -> list[Cell]:
    """A row is the records that raise something. The correction counts both directions of every
    row and value with enough people, whether or not it looks promising."""
    cells: list[Cell] = []
    values = 0
    for column in columns:
        everyone = column.people_by_value(origins)
        values += sum(len(people) >= MIN_PEOPLE for people in everyone.values())
        cells += _cells(column, everyone, rows)
    tests = 2 * values * sum(len({origin.person for origin in row}) >= MIN_PEOPLE for row in rows)
    claims = [(index, "higher", cell.counts) for index, cell in enumerate(cells)]
    claims += [(i, "lower", c.counts.mirrored) for i, c in enumerate(cells) if _can_lack(c.counts)]
    for claim in supported([counts for _, _, counts in claims], tests):
        index, difference, _ = claims[claim]
        cells[index] = replace(cells[index], difference=difference)
    return cells


def _cells(
    column: Column, everyone: dict[str, set[int]], rows: Sequence[Sequence[Origin]]
) -> Iterator[Cell]:
    total = len(set().union(*everyone.values()))
    largest_first = sorted(everyone, key=lambda value: (-len(everyone[value]), value))
    places = {value: place for place, value in enumerate(largest_first)}
    for index, row in enumerate(rows):
        said = column.people_by_value(row)
        sayers: set[int] = set().union(*said.values())
        for value in largest_first:
            if len(everyone[value]) * len(sayers) < MIN_PEOPLE * total:
                break
            said.setdefault(value, set())  # its silence may be news
        for value in sorted(said, key=places.__getitem__):
            own = everyone[value]
            outside = len(sayers) - len(sayers & own)
            counts = Comparison(len(said[value]), len(own), outside, total - len(own))
            yield Cell(index, column.name, value, counts)


def _can_lack(counts: Comparison) -> bool:
    """Whether enough people would have said it, at everyone's rate, to be missed."""
    sayers, total = counts.inside + counts.outside, counts.inside_total + counts.outside_total
    return counts.inside_total * sayers >= MIN_PEOPLE * total


def _named_column(contents: Contents, name: str) -> Column:
    """In any case. The rating also answers to its header in the file."""
    headers = [(source["detected"] or {}).get("rating") for source in contents.summary["sources"]]
    named = [(column.name, column) for column in contents.columns]
    named += [(h, c) for c in contents.columns if c.role == "rating" for h in headers if h]
    for spelled in (str, str.casefold):
        for known, column in named:
            if spelled(known) == spelled(name.strip()):
                return column
    known = ", ".join(f'"{column.name}"' for column in contents.columns)
    raise InputError(f'no column "{name}" to compare by. Pick one with --by: {known}.')
