"""`suggestmine keywords`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from suggestmine.cli.console import printable, terminal_progress
from suggestmine.cli.reading_flags import EncodingOption, FormatOption, SeparatorOption, TextOption


def keywords(
    file: Annotated[Path, typer.Argument(help="A table, or any export that mine reads.")],
    by: Annotated[str, typer.Option(metavar="COLUMN", help="The column whose values to compare.")],
    top: Annotated[int, typer.Option(metavar="N", help="The most words for each value.")] = 20,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print words and scores as JSON.")
    ] = False,
    text: TextOption = None,
    format: FormatOption = None,
    encoding: EncodingOption = None,
    separator: SeparatorOption = None,
) -> None:
    """List the words that set each value of a column apart (SAGE)."""
    from suggestmine.api import explaining

    with terminal_progress() as progress:
        found = explaining.keywords(
            file,
            by=by,
            text=text,
            top=top,
            format=format,
            encoding=encoding,
            separator=separator,
            progress=progress,
        )
    if as_json:
        lines = [json.dumps({value: list(map(asdict, words)) for value, words in found.items()})]
    else:
        lines = [
            printable(" ".join(value.split()))
            + f": {', '.join(keyword.word for keyword in words) or '(no word stands out)'}"
            for value, words in found.items()
        ]
    sys.stdout.write("\n".join(lines) + "\n")
