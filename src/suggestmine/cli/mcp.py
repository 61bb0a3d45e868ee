"""`suggestmine mcp`."""

from typing import Annotated

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import terminal_progress


def mcp(
    workspace: flags.Workspace,
    write: Annotated[
        bool, typer.Option("--write", help="Let the assistant make and undo corrections.")
    ] = False,
    anonymise: Annotated[
        bool, typer.Option("--anonymise", help="Mask names and contacts, however it was mined.")
    ] = False,
) -> None:
    """Let an AI assistant answer from a workspace, over standard input and output."""
    from suggestmine.api import assisting

    with terminal_progress() as progress:
        assisting.mcp(workspace, write=write, anonymise=anonymise, progress=progress)
