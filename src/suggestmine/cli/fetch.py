"""`suggestmine fetch`: save feedback from a service, for `mine` to read."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from suggestmine.cli.console import say, terminal_progress

if TYPE_CHECKING:
    from suggestmine.api.fetching import Fetched

app = typer.Typer(
    help="Save feedback from GitHub, Discourse or the App Store.", no_args_is_help=True
)

Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save; `mine` reads it.")
]
Since = Annotated[
    str | None, typer.Option(metavar="DATE", help="Leave out what was last active before this day.")
]
BaseUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Ask this server, such as your own or a mirror.")
]


@app.command()
def github(
    repository: Annotated[str, typer.Argument(metavar="OWNER/REPO")],
    output: Output,
    since: Since = None,
    base_url: BaseUrl = None,
) -> None:
    """Save a repository's issues and comments. A token is read from GITHUB_TOKEN."""
    from suggestmine.api.fetching import fetch_github

    nouns = "Issues and pull requests"
    _run(fetch_github, nouns, repository, output, since=since, base_url=base_url)


@app.command()
def discourse(
    url: Annotated[str, typer.Argument(metavar="URL", help="The forum's front page.")],
    output: Output,
    since: Since = None,
    base_url: BaseUrl = None,
) -> None:
    """Save a forum's topics. A key is read from DISCOURSE_API_KEY."""
    from suggestmine.api.fetching import fetch_discourse

    _run(fetch_discourse, "Topics", url, output, since=since, base_url=base_url)


@app.command()
def app_store(
    app: Annotated[str, typer.Argument(metavar="ID", help="The app's number, or its address.")],
    output: Output,
    country: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Repeat for several. The address's, or us, by default."),
    ] = None,
    since: Since = None,
    base_url: BaseUrl = None,
) -> None:
    """Save an app's latest reviews."""
    from suggestmine.api.fetching import fetch_app_store

    countries = country or ()
    _run(fetch_app_store, "Reviews", app, output, country=countries, since=since, base_url=base_url)


def _run(
    fetch: Callable[..., "Fetched"], nouns: str, name: str, output: Path, **flags: Any
) -> None:
    try:
        with terminal_progress() as progress:
            fetched = fetch(name, output, progress=progress, **flags)
    except KeyboardInterrupt:
        say("Stopped. What was saved is whole; run the same command to go on from here.")
        raise
    say(f"{nouns}: {fetched.new:,} new, {fetched.changed:,} changed.")
    for file in fetched.files:
        say(f"Saved in {file}")
