"""`suggestmine train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import say, terminal_progress


def train(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Rows of text, suggestion, and optionally kind, domain; or a corrected workspace.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PACK", help="The new pack.")],
    start_from: Annotated[
        str | None, typer.Option("--from", metavar="NAME|DIR", help="A pack to go on from.")
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR", help="A BERT- or RoBERTa-style encoder, by hub name or folder."
        ),
    ] = None,
    oversampling: Annotated[str | None, typer.Option(metavar="discourse|none")] = None,
    epochs: Annotated[
        int | None, typer.Option(help="3 by default; up to 10 for little data.")
    ] = None,
    learning_rate: Annotated[
        float | None, typer.Option(help="The base rate; adapters train at ten times this.")
    ] = None,
    adapter_width: Annotated[int | None, typer.Option(help="32 by default.")] = None,
    validation_share: Annotated[float | None, typer.Option(help="The share held out.")] = None,
    prevalence: flags.Prevalence = None,
    seed: int = 0,
    offline: flags.Offline = False,
) -> None:
    """Train a pack on your own labels.

    With --from alone, a workspace's corrections or up to 1,000 rows refit that pack. Anything
    more trains adapters; run that again after an interruption to resume.
    """
    from suggestmine.api.training import train_pack
    from suggestmine.suggestions.evaluation import as_markdown
    from suggestmine.train.settings import TrainSettings

    chosen = {
        "start_from": start_from,
        "encoder": encoder,
        "oversampling": oversampling,
        "epochs": epochs,
        "learning_rate": learning_rate,
        "adapter_width": adapter_width,
        "validation_share": validation_share,
        "prevalence": prevalence,
    }
    given: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    with terminal_progress() as progress:
        settings = TrainSettings(seed=seed, offline=offline, **given)
        result = train_pack(files, output, settings, progress=progress)
    if result.comparison:
        say("Cross-validated, before → after:\n")
        say(result.comparison.as_markdown() + "\n")
    else:
        before = {"held out, before": result.before} if result.before else {}
        say(as_markdown({**before, "held out, after": result.after}))
    if result.is_better:
        say(f"Wrote {output}. Use it with --model {output}, and --regroup in an earlier workspace.")
    else:
        say(f"Wrote {output}, but it has not proved better. Keep {start_from}, and label more.")
