"""Save feedback from a service into a folder that `mine` reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from suggestmine.errors import InputError
from suggestmine.fetch.app_store_reviews import fetch_reviews
from suggestmine.fetch.archive import Archive
from suggestmine.fetch.discourse_topics import fetch_topics
from suggestmine.fetch.github_issues import fetch_issues
from suggestmine.progress import QUIET, Progress


@dataclass(frozen=True)
class Fetched:
    """The counts are of issues, topics or reviews."""

    files: list[Path]
    new: int
    changed: int


def fetch_github(
    repository: str,
    output: str | Path,
    *,
    since: str | date | None = None,
    base_url: str | None = None,
    progress: Progress = QUIET,
) -> Fetched:
    """Save the issues and comments of "OWNER/REPO". A later call asks only for what changed."""
    return _total([fetch_issues(repository, _folder(output), _moment(since), base_url, progress)])


def fetch_discourse(
    url: str,
    output: str | Path,
    *,
    since: str | date | None = None,
    base_url: str | None = None,
    progress: Progress = QUIET,
) -> Fetched:
    """Save a forum's topics. A later call asks only for those with new activity."""
    return _total([fetch_topics(url, _folder(output), _moment(since), base_url, progress)])


def fetch_app_store(
    app: str | int,
    output: str | Path,
    *,
    country: str | Sequence[str] = (),
    since: str | date | None = None,
    base_url: str | None = None,
    progress: Progress = QUIET,
) -> Fetched:
    """Add an app's latest reviews to those saved before."""
    countries = [country] if isinstance(country, str) else country
    folder = _folder(output)
    return _total(fetch_reviews(str(app), countries, folder, _moment(since), base_url, progress))


def _folder(output: str | Path) -> Path:
    if Path(output).is_file():
        raise InputError(f"{output}: is a file. Give a folder with -o.")
    return Path(output)


def _moment(since: str | date | None) -> datetime | None:
    if since is None:
        return None
    try:
        moment = datetime.fromisoformat(str(since).strip())
    except ValueError as error:
        raise InputError(f"--since {since!r}: not a date. Write it as 2025-01-31.") from error
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if moment > datetime.now(UTC):
        raise InputError(f"--since {since}: is in the future. Give an earlier date.")
    return moment


def _total(archives: list[Archive]) -> Fetched:
    return Fetched(
        [archive.path for archive in archives if archive.path.exists()],
        sum(len(archive.new) for archive in archives),
        sum(len(archive.changed) for archive in archives),
    )
