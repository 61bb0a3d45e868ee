"""`suggestmine explain`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import print_json, printable, say
from suggestmine.errors import InputError

if TYPE_CHECKING:
    from suggestmine.explain.heatmap import Explanation

_WORDS_LISTED = 5


def explain(
    text: Annotated[str, typer.Argument(help='The text to explain, or "-" for standard input.')],
    model: flags.Model = "general",
    method: Annotated[
        str,
        typer.Option(
            metavar="attention|occlusion",
            help="The model's own attention, or the fall in its score without each word.",
        ),
    ] = "attention",
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the heatmap as a page.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every weight as JSON.")] = False,
    offline: flags.Offline = False,
) -> None:
    """Show which words made the model pick a sentence, as a heatmap."""
    from suggestmine.api import explaining

    if text == "-":
        text = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    explanation = explaining.explain_text(text, model=model, method=method, offline=offline)
    if html:
        try:
            explanation.write_html(html)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "not a file name"
            raise InputError(f"{html}: can't be written ({cause}). Give another --html.") from error
        say(f"Wrote {html}")
    if as_json:
        print_json(asdict(explanation))
    else:
        _print_heatmap(explanation)


def _print_heatmap(explanation: "Explanation") -> None:
    from rich.console import Console
    from rich.text import Text

    from suggestmine.explain.heatmap import colour

    console = Console(soft_wrap=True)
    for sentence in explanation.sentences:
        line = Text()
        for piece, heat in sentence.runs():
            red, green, blue = colour(heat)
            style = f"#000000 on #{red:02x}{green:02x}{blue:02x}" if heat else ""
            line.append(printable(piece), style)
        # The list carries the same news where there is no colour.
        strongest = sorted(sentence.words, key=lambda word: -abs(word.weight))[:_WORDS_LISTED]
        listed = ", ".join(f"{word.word} {word.weight:.2f}" for word in strongest)
        console.print(line, Text(f"  {sentence.verdict}: {listed}", "dim"), sep="\n")
