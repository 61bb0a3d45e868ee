"""The root command, and the exit statuses: 0 done, 2 bad input or usage, 1 anything else."""

import gc
import io
import sys
from typing import Annotated, NoReturn

import typer

from suggestmine.cli import acts, fetch
from suggestmine.cli.augment import augment
from suggestmine.cli.compare import compare
from suggestmine.cli.console import say
from suggestmine.cli.evaluate import evaluate
from suggestmine.cli.explain import explain
from suggestmine.cli.group import group
from suggestmine.cli.keywords import keywords
from suggestmine.cli.mcp import mcp
from suggestmine.cli.mine import mine
from suggestmine.cli.predict import predict
from suggestmine.cli.refine import refine
from suggestmine.cli.remove import remove
from suggestmine.cli.reproduce import reproduce
from suggestmine.cli.search import search
from suggestmine.cli.serve import serve
from suggestmine.cli.sources import sources
from suggestmine.cli.train import train
from suggestmine.errors import InputError, SuggestmineError

_FOR_FEEDBACK = (mine, search, compare, serve, sources, remove, predict, group, explain, keywords)
_FOR_MODELS = (refine, train, evaluate, augment, reproduce)
# We make millions of objects and hardly a cycle. Python would look for one after every 700.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (*_FOR_FEEDBACK, mcp, *_FOR_MODELS):
    app.command()(command)
app.add_typer(fetch.app, name="fetch")
app.add_typer(acts.app, name="acts")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"suggestmine {version('suggestmine')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find what people ask for in reviews, surveys and forum threads, on your own machine."""


def run() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="suggestmine")
    except SuggestmineError as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        is_bad_path = isinstance(error, FileNotFoundError | NotADirectoryError | IsADirectoryError)
        cure = "Check the path." if is_bad_path else "Check the free space and the permissions."
        _fail(f"{where}{error.strerror or error}. {cure}", 2 if is_bad_path else 1)


def _fail(message: str, status: int) -> NoReturn:
    say(f"error: {' '.join(message.splitlines())}")
    sys.exit(status)
