"""`suggestmine augment`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import say, terminal_progress
from suggestmine.errors import InputError
from suggestmine.files import write_csv, write_text

_JSON_LINES = (".jsonl", ".ndjson", ".json")


def augment(
    file: flags.LabelledFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help=".csv or .jsonl")],
    marker: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="In place of and, but, because.")
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="A pack to prune with, in place of an n-gram model."),
    ] = None,
    swap: Annotated[bool, typer.Option(help='Add "tail marker head".')] = True,
    crop: Annotated[bool, typer.Option(help="Add each clause that the baseline accepts.")] = True,
    prune_swaps: Annotated[
        bool, typer.Option("--prune-swaps", help="Have the baseline judge swaps too.")
    ] = False,
    offline: flags.Offline = False,
) -> None:
    """Make new suggestions from the clauses of labelled ones."""
    from suggestmine.api import training
    from suggestmine.train.oversampling import MARKERS

    if output.suffix.lower() not in (".csv", *_JSON_LINES):
        raise InputError(f"{output}: can't be written in this format. Name it .csv or .jsonl.")
    if output.resolve() == file.resolve():
        raise InputError(f"{output}: is the input too. Choose another file with -o.")
    with terminal_progress() as progress:
        made = training.augment(
            file,
            baseline=baseline,
            markers=marker or MARKERS,
            swap=swap,
            crop=crop,
            prune_swaps=prune_swaps,
            offline=offline,
            progress=progress,
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    rows = [vars(row) | {"suggestion": int(row.suggestion)} for row in made]
    if output.suffix.lower() in _JSON_LINES:
        write_text(output, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    else:
        write_csv(output, list(rows[0]), [list(row.values()) for row in rows])
    counts = Counter(row.operation or "given" for row in made)
    say(f"Wrote {output}: {', '.join(f'{count:,} {name}' for name, count in counts.items())}.")
    if len(counts) == 1:
        say("Nothing is new: no suggestion that the baseline accepts has a marker between words.")
