"""`suggestmine refine`."""

from typing import Annotated

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import counted, printable, say, terminal_progress


def refine(
    workspace: flags.Workspace,
    llm: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A chat-completions API: http://localhost:11434/v1."),
    ] = None,
    llm_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model, as that server names it.")
    ] = None,
    budget: Annotated[
        int, typer.Option(metavar="TOKENS", help="The most to spend, replies included.")
    ] = 60_000,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long to wait for one reply.")
    ] = 600,
    anonymise: Annotated[
        bool, typer.Option("--anonymise", help="Mask what is sent, even if `mine` didn't.")
    ] = False,
    yes: Annotated[
        bool, typer.Option("--yes", help="Allow a host that is not this machine.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the feedback that would go, and send nothing.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last refinement.")] = False,
) -> None:
    """Let your own language model regroup and title the leading needs.

    It sends feedback to the address that you give. A key is read from SUGGESTMINE_LLM_KEY.
    """
    from suggestmine.api import refining

    with terminal_progress() as progress:
        done = refining.refine(
            workspace,
            llm=llm,
            llm_model=llm_model,
            budget=budget,
            timeout=timeout,
            anonymise=anonymise,
            yes=yes,
            dry_run=dry_run,
            undo=undo,
            progress=progress,
        )
    report = f"Report: {workspace / 'report.html'}"
    if dry_run:
        for line in done.texts:
            typer.echo(printable(line))
    elif undo:
        say(f"Undid the last refinement. {report}")
    elif done.change:
        spent = counted({"request": done.requests, "token": done.tokens})
        say(f"Named {done.needs:,} needs and moved {done.moved:,} mentions. Spent {spent}.")
        say(f"{report}\nTo take it back: suggestmine refine {workspace} --undo")
