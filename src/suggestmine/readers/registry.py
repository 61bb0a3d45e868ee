"""The reader of each format that `read_options.FORMATS` names."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from suggestmine.readers.core.recurring import Reader, without_boilerplate
from suggestmine.readers.core.source import Source
from suggestmine.readers.services import (
    app_store,
    discord,
    discourse,
    github,
    google_business,
    play_api,
    reddit,
    slack,
    stackexchange,
    steam,
    thread_lines,
    zendesk,
)
from suggestmine.readers.services.mail import mbox
from suggestmine.readers.tables import (
    discord_csv,
    jira,
    play_console,
    qualtrics,
    surveygizmo,
    surveymonkey,
)
from suggestmine.readers.tables.delimited import read_delimited
from suggestmine.readers.tables.header import grid_table
from suggestmine.readers.tables.json_table import read_json
from suggestmine.readers.tables.parquet import read_parquet
from suggestmine.readers.tables.plain_text import read_text
from suggestmine.readers.tables.spreadsheet import read_sheets
from suggestmine.readers.tables.table import Layout, Table


@dataclass(frozen=True)
class Export:
    """A format with fixed fields."""

    read: Reader
    joins: Literal["file", "folder", "run"]  # which files make one export
    recognises: Callable[[dict[str, Any]], bool] | None = None  # by its first JSON objects
    has_local_threads: bool = False  # another export may use the same thread ids
    describes: Callable[[Path, Path], bool] | None = None  # is a file only about one of its own?


def _own_words(read: Reader) -> Reader:
    return partial(without_boilerplate, read)


EXPORTS = {
    "threads": Export(thread_lines.read, "file", thread_lines.recognises, True),
    "discourse": Export(_own_words(discourse.read), "folder", discourse.recognises, True),
    "zendesk": Export(_own_words(zendesk.read), "folder", zendesk.recognises, True),
    "github": Export(_own_words(github.read), "run", github.recognises, True),
    "reddit": Export(reddit.read, "run", reddit.recognises),
    "slack": Export(_own_words(slack.read), "run", slack.recognises, describes=slack.describes),
    "discord": Export(_own_words(discord.read), "run", discord.recognises),
    "app-store-rss": Export(app_store.read_feed, "file", app_store.is_feed),
    "app-store-connect": Export(app_store.read_connect, "folder", app_store.is_connect),
    "play-api": Export(play_api.read, "file", play_api.recognises),
    "steam": Export(steam.read, "file", steam.recognises),
    "google-business": Export(google_business.read, "file", google_business.recognises),
    "stackexchange": Export(stackexchange.read, "folder", has_local_threads=True),
    "mbox": Export(_own_words(mbox.read), "run"),
}
# Tables that are known by their header, in a CSV file or a sheet.
LAYOUTS: dict[str, Layout] = {
    "play-console": play_console.read_header,
    "qualtrics": qualtrics.read_header,
    "surveymonkey": surveymonkey.read_header,
    "surveygizmo": surveygizmo.read_header,
    "jira": jira.read_header,
    "discord-csv": discord_csv.read_header,
}


def read_tables(source: Source, format: str) -> Iterator[Table]:
    """The table in a file, or those in a workbook."""
    if format == "parquet":
        yield read_parquet(source)
    elif format in ("json", "jsonl"):
        yield read_json(source)
    elif format == "text":
        yield read_text(source)
    else:
        grids = read_sheets(source) if format in ("xlsx", "ods") else [read_delimited(source)]
        yield from (grid_table(grid, LAYOUTS) for grid in grids)
