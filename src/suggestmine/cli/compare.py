"""`suggestmine compare`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import print_json, printable, say

_ROWS, _VALUES = 15, 6
_MARKS = {"higher": "▲", "lower": "▼", None: " "}


def compare(
    workspace: flags.Workspace,
    by: Annotated[str, typer.Option(metavar="COLUMN", help="A kept column, source or rating.")],
    as_json: flags.Json = False,
) -> None:
    """Compare themes and needs between segments, as shares of the people who wrote."""
    from suggestmine.api import comparing

    lines = comparing.compare(workspace, by)
    if not lines:
        say("Nothing was found in the records that have this column.")
    elif as_json:
        for line in lines:
            print_json(line)
    else:
        wrote = {line["value"]: line["wrote"] for line in lines}
        values = sorted(wrote, key=lambda value: -wrote[value])[:_VALUES]
        for text in _table(lines, {value: wrote[value] for value in values}):
            typer.echo(printable(text.rstrip()))
        say(
            f"\n▲ ▼ higher or lower than the others, beyond chance. Shown: up to {_ROWS} themes "
            f"and groups, and {len(values)} of {len(wrote):,} values. --json prints them all."
        )


def _table(lines: list[dict[str, Any]], wrote: dict[str, int]) -> Iterator[str]:
    def text(head: str, cells: Iterator[str]) -> str:
        return _fitted(head, 34).ljust(34) + "".join(_fitted(c, 15).rjust(16) for c in cells)

    yield text("", (f"{value} " for value in wrote))
    yield text("People who wrote", (f"{people:,} " for people in wrote.values()))
    for level in ("theme", "group"):
        rows: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for line in (line for line in lines if line["level"] == level):
            share = f"{line['share']:.1%}{_MARKS[line['difference']]}"
            rows[line["id"], line["title"]][line["value"]] = share
        if rows:
            yield f"\n{level.upper()}S"
        for (_, title), shares in list(rows.items())[:_ROWS]:
            yield text(title, (shares.get(value, "0.0% ") for value in wrote))


def _fitted(text: str, width: int) -> str:
    line = text.replace("\n", " ").replace("\t", " ")
    return line if len(line) <= width else line[: width - 1] + "…"
