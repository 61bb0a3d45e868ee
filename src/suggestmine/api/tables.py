"""A workspace's tables, as rows that `pandas.DataFrame` takes."""

from pathlib import Path
from typing import Any

from suggestmine.report.contents import read_contents
from suggestmine.report.csv_files import need_tables
from suggestmine.workspace.store import open_workspace

_MAX_DIGITS = 18  # more may not fit a column of integers


def themes(workspace: str | Path) -> list[dict[str, Any]]:
    """The rows of `themes.csv`, with the user's corrections, most people first."""
    return _rows(workspace, "themes")


def groups(workspace: str | Path) -> list[dict[str, Any]]:
    """The rows of `groups.csv`, with the user's corrections, most people first."""
    return _rows(workspace, "groups")


def mentions(workspace: str | Path) -> list[dict[str, Any]]:
    """The rows of `mentions.csv`, with `record_number`: `record_id` as an integer, if it is one."""
    return [
        row | {"record_number": _number(row["record_id"])} for row in _rows(workspace, "mentions")
    ]


def _rows(workspace: str | Path, name: str) -> list[dict[str, Any]]:
    with open_workspace(Path(workspace)) as db:
        header, rows = need_tables(read_contents(db))[name]
    return [dict(zip(header, row, strict=True)) for row in rows]


def _number(record_id: str) -> int | None:
    return int(record_id) if record_id.isdecimal() and len(record_id) <= _MAX_DIGITS else None
