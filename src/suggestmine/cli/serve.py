"""`suggestmine serve`."""

from pathlib import Path
from typing import Annotated

import typer

from suggestmine.cli.console import terminal_progress
from suggestmine.server.serving import DEFAULT_PORT


def serve(
    workspace: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `mine` wrote.")],
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = DEFAULT_PORT,
    token: Annotated[
        str | None,
        typer.Option(envvar="SUGGESTMINE_TOKEN", help="A secret that every request must carry."),
    ] = None,
    proxy_host: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The name of a proxy in front of it. Needs a token."),
    ] = None,
) -> None:
    """Correct a workspace in the browser, and answer HTTP requests with its models."""
    from suggestmine import server

    with terminal_progress() as progress:
        server.serve(
            workspace, host=host, port=port, token=token, proxy_host=proxy_host, progress=progress
        )
