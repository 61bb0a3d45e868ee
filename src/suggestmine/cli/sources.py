"""`suggestmine sources`."""

from dataclasses import asdict

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import counted, print_json, printable, say


def sources(workspace: flags.Workspace, as_json: flags.Json = False) -> None:
    """List what was mined: each source, its runs, and its records mined and skipped."""
    from suggestmine.api import removing

    found = removing.sources(workspace)
    for source in found:
        if as_json:
            print_json(asdict(source))
            continue
        skipped = f"{sum(source.skipped.values()):,} skipped"
        if not source.skipped_is_complete:
            skipped = f"at least {skipped} (mine it again to count them all)"
        runs = ", ".join(f"{run['run']} ({run['time'][:10]})" for run in source.runs)
        lines = [
            f"{source.source}: {counted({'record': source.records})} mined, {skipped}",
            f"run{'s' * (len(source.runs) > 1)} {runs}",
            *(f"skipped {count:,}: {reason}" for reason, count in source.skipped.items()),
        ]
        typer.echo(printable("\n    ".join(lines)))
    if not found:
        say("This workspace holds nothing.")
