"""`suggestmine acts`: train, run and score dialogue-act models on threads."""

import json
import sys
from dataclasses import asdict
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from suggestmine.cli.console import print_json, printable, say, terminal_progress
from suggestmine.cli.flags import Json, Offline

if TYPE_CHECKING:
    from suggestmine.acts import PostActs

app = typer.Typer(help="Label the posts of threads with dialogue acts.", no_args_is_help=True)

Model = Annotated[
    str, typer.Option("--model", metavar="NAME|DIR", help="A shipped pack, or a trained one.")
]


@app.command()
def train(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Threads as JSON Lines, or a workspace folder."),
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="PACK", help="Folder to write.")
    ],
    method: Annotated[
        str, typer.Option(metavar="NAME", help="One of encoder, hmm, gmm and svm.")
    ] = "encoder",
    order: Annotated[
        int | None,
        typer.Option(min=1, max=2, help="How many earlier acts a post's act depends on."),
    ] = None,
    from_: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME|DIR", help="Go on from this pack, such as acts."),
    ] = None,
    offline: Offline = False,
) -> None:
    """Train a pack on your own act names, with any share of the posts labelled."""
    from suggestmine.api.acts import train_acts

    with terminal_progress() as progress:
        result = train_acts(
            files,
            output,
            method=method,
            order=order,
            from_=from_,
            offline=offline,
            progress=progress,
        )
    say(f"{result}\nWrote {output}. Use it with: suggestmine acts label --model {output}")


@app.command()
def label(
    file: Annotated[
        str, typer.Argument(metavar="[FILE]", help="Threads as JSON Lines, or standard input.")
    ] = "-",
    model: Model = "acts",
    offline: Offline = False,
) -> None:
    """Write the same threads, each post with its acts. Labelled posts keep their labels."""
    from suggestmine.acts import ActModel
    from suggestmine.encoder.runtime import RunOptions
    from suggestmine.readers import read_threads

    pack = ActModel.load(model, RunOptions(offline))
    to_label, to_write = tee(read_threads(file))
    labelled = pack.label(thread for thread, _ in to_label)
    for found, (_, original) in zip(labelled, to_write, strict=True):
        posts = [post | _fields(acts) for post, acts in zip(original["posts"], found, strict=True)]
        print_json(original | {"posts": posts})


@app.command()
def evaluate(
    file: Annotated[
        Path, typer.Argument(help="Labelled threads as JSON Lines, or a workspace folder.")
    ],
    model: Model = "acts",
    as_json: Json = False,
    offline: Offline = False,
) -> None:
    """Score a pack against labelled threads: precision, recall and F1 for each act."""
    from suggestmine.api.acts import evaluate_acts

    scores = evaluate_acts(file, model=model, offline=offline)
    sys.stdout.write((json.dumps(asdict(scores)) if as_json else printable(str(scores))) + "\n")


def _fields(found: "PostActs") -> dict[str, Any]:
    return {
        "act": found.act or None,
        "acts": found.acts,
        "confidence": round(found.confidence, 4),
        "act_spans": found.spans,
        "act_outcome": found.outcome,
    }
