"""`suggestmine search`."""

from textwrap import shorten
from typing import Annotated

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import print_json, printable, say

_SHOWN_CHARS = 600


def search(
    workspace: flags.Workspace,
    query: Annotated[str, typer.Argument(help="Words that must all occur, in any form.")],
    kind: Annotated[
        str | None, typer.Option(metavar="K", help="Only findings: request, tip or problem.")
    ] = None,
    act: Annotated[
        str | None,
        typer.Option(
            metavar="A", help="Only posts with this act; solution also matches by question."
        ),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most results to show.")] = 20,
    as_json: flags.Json = False,
) -> None:
    """Search a workspace, best match first."""
    from suggestmine.api import mining

    hits = mining.search(workspace, query, kind=kind, act=act, limit=limit)
    for hit in hits:
        if as_json:
            print_json(vars(hit))
            continue
        thread = hit.thread_id and f"thread {hit.thread_id}"
        place = filter(
            None, (hit.kind, hit.act, f"{hit.source} {hit.record_id}", thread, hit.title, hit.link)
        )
        text = shorten(hit.text, _SHOWN_CHARS, placeholder=" …")
        typer.echo(printable(f"{' · '.join(place)}\n    {text}"))
    if not hits:
        say("Nothing matches.")
