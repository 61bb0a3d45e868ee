"""`suggestmine search`."""

from textwrap import indent, shorten
from typing import TYPE_CHECKING, Annotated

import typer

from suggestmine.cli import flags
from suggestmine.cli.console import print_json, printable, say, terminal_progress
from suggestmine.text.normalise import words

if TYPE_CHECKING:
    from suggestmine.workspace.search import Hit

_SHOWN_CHARS = 600
_QUESTION_CHARS = 300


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
    similar: Annotated[
        bool,
        typer.Option("--similar", help="Take the query as a question, and rank by meaning too."),
    ] = False,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most results to show.")] = 20,
    as_json: flags.Json = False,
) -> None:
    """Search a workspace, best match first."""
    from suggestmine.api import mining

    with terminal_progress() as progress:
        hits = mining.search(
            workspace, query, kind=kind, act=act, limit=limit, similar=similar, progress=progress
        )
    for hit in hits:
        if as_json:
            print_json(vars(hit))
        else:
            typer.echo(printable(_described(hit, query)))
    if not hits:
        say("Nothing matches.")


def _described(hit: "Hit", query: str) -> str:
    thread = hit.thread_id and f"thread {hit.thread_id}"
    state = hit.status.replace("_", " ") if hit.status else hit.act
    place = (hit.kind, state, f"{hit.source} {hit.record_id}", thread, hit.title, hit.link)
    if hit.solution:
        question = shorten(hit.text, _QUESTION_CHARS, placeholder=" …")
        body = f"{question}\nSolution: {_excerpt(hit.solution, '')}"
    else:
        body = _excerpt(hit.text, query)
    return f"{' · '.join(filter(None, place))}\n{indent(body, '    ')}"


def _excerpt(text: str, query: str) -> str:
    """A long text is shown from the line that holds most of the query."""
    if len(text) <= _SHOWN_CHARS:
        return text
    lines, asked = text.splitlines(), set(words(query))
    first = max(range(len(lines)), key=lambda number: len(asked & set(words(lines[number]))))
    rest = "\n".join(lines[first:])
    return "… " * bool(first) + rest[:_SHOWN_CHARS] + " …" * (len(rest) > _SHOWN_CHARS)
