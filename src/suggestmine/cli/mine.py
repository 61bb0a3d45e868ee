"""`suggestmine mine`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from suggestmine.cli import flags, reading_flags
from suggestmine.cli.console import counted, say, terminal_progress
from suggestmine.errors import InputError

if TYPE_CHECKING:
    from suggestmine.workspace.summary import Summary


def mine(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The workspace.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Exports, folders, or - for standard input."),
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME|DIR", help=flags.MODEL_HELP)] = None,
    acts_model: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="The pack that labels posts with acts.")
    ] = None,
    areas: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help='Your own areas, a "name: description" on each line.'),
    ] = None,
    prevalence: flags.Prevalence = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="T", help="The score that makes a finding, 0 to 1.")
    ] = None,
    thorough: Annotated[bool | None, typer.Option(help=flags.THOROUGH_HELP)] = None,
    anonymise: Annotated[
        bool | None,
        typer.Option(help="Export no authors, contact details or personal columns."),
    ] = None,
    regroup: Annotated[
        bool, typer.Option("--regroup", help="Form the groups afresh; your corrections carry over.")
    ] = False,
    languages: flags.Languages = None,
    offline: flags.Offline = False,
    device: flags.Device = "cpu",
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help='Score on this Ray cluster, or "local".')
    ] = None,
    parquet: Annotated[
        bool, typer.Option("--parquet", help="Write only findings, as partitioned Parquet.")
    ] = False,
    text: reading_flags.TextOption = None,
    format: reading_flags.FormatOption = None,
    id: reading_flags.IdOption = None,
    author: reading_flags.AuthorOption = None,
    time: reading_flags.TimeOption = None,
    rating: reading_flags.RatingOption = None,
    link: reading_flags.LinkOption = None,
    thread: reading_flags.ThreadOption = None,
    reply_to: reading_flags.ReplyToOption = None,
    encoding: reading_flags.EncodingOption = None,
    separator: reading_flags.SeparatorOption = None,
    date_order: reading_flags.DateOrderOption = None,
    strict: reading_flags.StrictOption = False,
) -> None:
    """Find, group and report what people ask for.

    Mining into an existing workspace adds to it. With no FILE, the workspace is rendered again
    under the options given. It remembers them for later runs.
    """
    from suggestmine.api import mining
    from suggestmine.readers import ReadOptions

    how = ReadOptions(
        text=tuple(text or ()),
        format=format,
        id=id,
        author=author,
        time=time,
        rating=rating,
        link=link,
        thread=thread,
        reply_to=reply_to,
        encoding=encoding,
        separator=separator,
        date_order=date_order,
        strict=strict,
    )
    common: dict[str, Any] = {
        "reading": how,
        "model": model,
        "prevalence": prevalence,
        "threshold": threshold,
        "thorough": thorough,
        "languages": languages,
        "offline": offline,
        "device": device,
        "ray": ray,
    }
    if parquet and (not files or acts_model or areas or anonymise or regroup):
        raise InputError(
            "--parquet needs a FILE, and no --acts-model, --areas, --anonymise or --regroup."
        )
    with terminal_progress() as progress, _resumable():
        if parquet:
            written = mining.mine_to_parquet(files, output, progress=progress, **common)
            _describe_skipped(written.skipped)
            say(f"{written.records:,} records. Wrote {counted(written.kinds)} to {output}.")
            return
        summary = mining.mine(
            files or None,
            output,
            acts_model=acts_model,
            areas=areas,
            anonymise=anonymise,
            regroup=regroup,
            progress=progress,
            **common,
        )
    if files:
        _describe_reading(summary)
    read = {"record": summary.records, "thread": summary.threads, "sentence": summary.sentences}
    groups = f" in {counted({'group': summary.groups})}" if summary.groups else ""
    say(f"{counted(read)}. Found {counted(summary.kinds)}{groups}.")
    say(f"Report: {output / 'report.html'}")


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. Earlier results are whole; run the same command to go on from here.")
        raise


def _describe_reading(summary: "Summary") -> None:
    if summary.changed or summary.unchanged or summary.new < summary.records:
        say(f"{summary.new:,} new, {summary.changed:,} changed, {summary.unchanged:,} known.")
    _describe_skipped(summary.skipped)


def _describe_skipped(skipped: dict[str, int]) -> None:
    for reason, count in skipped.items():
        say(f"Skipped {count:,}: {reason}.")
