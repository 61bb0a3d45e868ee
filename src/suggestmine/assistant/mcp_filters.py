"""The page's filters as an assistant gives them, and the columns and values that they name."""

from collections.abc import Collection, Iterable
from datetime import date
from difflib import get_close_matches
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from suggestmine.assistant.mcp_replies import visible
from suggestmine.editing.actions import Name, Strict
from suggestmine.errors import InputError
from suggestmine.report.contents import Contents
from suggestmine.report.segments import Column

Query = Annotated[str, StringConstraints(min_length=1, max_length=1000)]
_HINTS, _HINT_CHARS = 12, 80


class Filters(Strict):
    """`where`, the dates, the ratings and `only_new` choose the people, and so what a share is
    of. The others choose what is counted among them."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    where: dict[Name, Name | Annotated[list[Name], Field(min_length=1, max_length=100)]] = Field(
        default={},
        description='Columns from `overview`, each with a value or a list: {"plan": "Team"}.',
    )
    since: date | None = Field(default=None, description="The first day, as YYYY-MM-DD.")
    until: date | None = Field(default=None, description="The last day.")
    min_rating: float | None = None
    max_rating: float | None = None
    only_new: bool = Field(
        default=False, description="Only the records that the latest import brought."
    )
    words: Query | Annotated[list[Query], Field(max_length=10)] | None = Field(
        default=None,
        description="Only the sentences that hold all these words, in any form. A list gives"
        ' alternatives: ["wifi", "wi-fi", "slow internet"].',
    )
    show: Literal["fault", "wish", "tip"] | None = Field(
        default=None,
        description="Only the needs for something broken (fault), or for something more (wish)."
        " People complain of both, so leave it out for complaints. Or, in place of needs,"
        " customers' tips to each other.",
    )
    kind: Literal["request", "problem", "tip"] | None = Field(
        default=None, description="How the sentence is worded: a problem is a complaint."
    )
    domain: Name | None = Field(default=None, description="A domain or area from `overview`.")
    theme: Name | None = Field(default=None, description="A theme's id or title.")
    status: Literal["open", "planned", "shipped", "declined"] | None = None


def column_named(contents: Contents, name: str, others: Iterable[Column] = ()) -> Column:
    columns = {column.name: column for column in (*others, *contents.columns)}
    return columns[one_of(columns, name, "column")]


def chosen_values(contents: Contents, filters: Filters) -> list[tuple[Column, set[str]]]:
    chosen = []
    for name, values in filters.where.items():
        column = column_named(contents, name)
        known = dict.fromkeys(value for own in column.values.values() for value in own)
        wanted = [values] if isinstance(values, str) else values
        chosen.append((column, {one_of(known, v, f"{column.name} value") for v in wanted}))
    return chosen


def one_of(known: Collection[str], given: str, what: str) -> str:
    """In any case. A name that matched nothing must not pass for one that nobody wrote about."""
    if given in known:
        return given
    by_key, key = {_key(name): name for name in known}, _key(given)
    if key in by_key:
        return by_key[key]
    near = [other for other in by_key if key in other] + get_close_matches(key, by_key)
    hints = list(dict.fromkeys([*near, *by_key]))[:_HINTS]
    names = ", ".join(f'"{by_key[hint][:_HINT_CHARS]}"' for hint in hints) or "none"
    among = f"The nearest of {len(by_key):,}" if len(by_key) > _HINTS else "Those here"
    raise InputError(f'no {what} "{given[:_HINT_CHARS]}". {among}: {names}.')


def _key(name: str) -> str:
    return " ".join(visible(name).casefold().split())
