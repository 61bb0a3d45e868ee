"""`suggestmine remove`."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import counted, say, terminal_progress
from suggestmine.errors import InputError

if TYPE_CHECKING:
    from suggestmine.workspace.removal_targets import Removal


def remove(
    workspace: flags.Workspace,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="A file, as `sources` lists it.")
    ] = None,
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help="A person, as the export names them.")
    ] = None,
    record: Annotated[
        str | None, typer.Option(metavar="ID", help="A record_id, SOURCE:ID or suggestion_id.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
) -> None:
    """Take a source, a person or a record out of a workspace, for good.

    A removed person or record stays out when the export is mined again.
    """
    from suggestmine.api import removing

    with terminal_progress() as progress:
        run = partial(
            removing.remove,
            workspace,
            source=source,
            author=author,
            record=record,
            progress=progress,
        )
        _describe(run())
        if not yes and not _can_ask():
            raise InputError("nothing was removed. Add --yes to go ahead.")
        if not yes and not typer.confirm("Remove? This can't be undone.", err=True):
            say("Nothing was removed.")
            raise typer.Exit(1)
        run(yes=True)
    say(f"Removed. Report: {workspace / 'report.html'}")


def _can_ask() -> bool:
    return sys.stdin.isatty()


def _describe(plan: "Removal") -> None:
    from suggestmine.readers.core.log import list_names

    counts = {"record": plan.records, "finding": plan.findings, "correction": plan.corrections}
    say(f"To remove, from {list_names(plan.sources)}: {counted(counts)}.")
    if plan.kept:
        say(f"To keep: {counted({'record': plan.kept})} that another source holds too.")
    if plan.other_names:
        say(f"They also wrote as {list_names(plan.other_names)}, whose other records stay.")
