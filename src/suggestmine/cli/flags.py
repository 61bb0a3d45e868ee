"""Arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

MODEL_HELP = "A shipped pack (general, paper, paper-large) or a pack's folder."
THOROUGH_HELP = "Run the whole encoder on every sentence: slower, and seldom better."

FilterInput = Annotated[
    Path, typer.Argument(metavar="[FILE]", help='JSON Lines of {"id", "text"}, or standard input.')
]
Workspace = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `mine` wrote.")]
LabelledFile = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="Rows of text, suggestion, and optionally kind, domain."),
]
Model = Annotated[str, typer.Option("--model", metavar="NAME|DIR", help=MODEL_HELP)]
Prevalence = Annotated[
    float | None,
    typer.Option("--prevalence", metavar="P", help="The share of suggestions that you expect."),
]
Thorough = Annotated[bool, typer.Option("--thorough", help=THOROUGH_HELP)]
Languages = Annotated[
    str | None,
    typer.Option(
        "--languages",
        metavar="auto|all|english",
        help="When to fetch and use the multilingual pack. auto: if one text in twenty needs it.",
    ),
]
Offline = Annotated[bool, typer.Option("--offline", help="Never download the encoder.")]
Device = Annotated[str, typer.Option("--device", metavar="cpu|cuda", help="Where the model runs.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
STANDARD_INPUT = Path("-")
