"""The flags of every command that reads an export. Each overrides one guess."""

from typing import Annotated

import typer
from typer.models import OptionInfo


def _flag(name: str, metavar: str | None, help: str) -> OptionInfo:
    return typer.Option(
        name, metavar=metavar, help=help, show_default=False, rich_help_panel="Reading the input"
    )


TextOption = Annotated[
    list[str] | None, _flag("--text", "COLUMN", "A column to mine. Repeat it for several.")
]
FormatOption = Annotated[
    str | None, _flag("--format", "NAME", "Such as csv, json or github. An unknown name lists all.")
]
IdOption = Annotated[str | None, _flag("--id", "COLUMN", "The column of record ids.")]
AuthorOption = Annotated[str | None, _flag("--author", "COLUMN", "The column of authors.")]
TimeOption = Annotated[str | None, _flag("--time", "COLUMN", "The column of dates or times.")]
RatingOption = Annotated[str | None, _flag("--rating", "COLUMN", "The column of ratings.")]
LinkOption = Annotated[
    str | None,
    _flag("--link", "COLUMN|URL", "The column of web addresses, or the site's, or one with {id}."),
]
ThreadOption = Annotated[
    str | None, _flag("--thread", "COLUMN", "The column that names each post's thread.")
]
ReplyToOption = Annotated[
    str | None, _flag("--reply-to", "COLUMN", "The column with the id of the post replied to.")
]
EncodingOption = Annotated[
    str | None, _flag("--encoding", "NAME", "The text encoding, such as utf-8 or cp1251.")
]
SeparatorOption = Annotated[
    str | None, _flag("--separator", "CHAR", 'The character between cells, or "tab".')
]
DateOrderOption = Annotated[
    str | None, _flag("--date-order", "dmy|mdy", "Whether 01/02/2024 starts with day or month.")
]
StrictOption = Annotated[
    bool,
    _flag(
        "--strict", None, "Refuse a file with a broken line, or with text that would go unmined."
    ),
]
