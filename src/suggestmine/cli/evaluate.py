"""`suggestmine evaluate`."""

from dataclasses import asdict

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import print_json, printable, terminal_progress


def evaluate(
    file: flags.LabelledFile,
    model: flags.Model = "general",
    prevalence: flags.Prevalence = None,
    thorough: flags.Thorough = False,
    offline: flags.Offline = False,
    as_json: flags.Json = False,
) -> None:
    """Measure a pack on labelled rows, with 95% bootstrap intervals."""
    from suggestmine.api import classifying
    from suggestmine.suggestions.evaluation import as_markdown

    with terminal_progress() as progress:
        result = classifying.evaluate(
            file,
            model=model,
            prevalence=prevalence,
            thorough=thorough,
            offline=offline,
            progress=progress,
        )
    if as_json:
        print_json(asdict(result))
        return
    typer.echo(printable(as_markdown({**result.domains, "all rows, pooled": result.pooled})))
    if result.domain_accuracy is not None:
        typer.echo(f"\nRight domain for {result.domain_accuracy:.1%} of the suggestions found.")
    if result.problem_f1 is not None:
        typer.echo(f"\nF1 of problem: {result.problem_f1:.3f}")
