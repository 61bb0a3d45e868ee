"""A repository's issues and their comments, from GitHub's REST API."""

import re
from datetime import UTC, datetime
from pathlib import Path

from suggestmine.errors import InputError
from suggestmine.fetch.archive import Archive, Item, open_archive
from suggestmine.fetch.client import (
    Client,
    Service,
    UnavailableError,
    base_address,
    connect,
    secret,
)
from suggestmine.fetch.paging import PageGuard
from suggestmine.progress import Progress

_REPOSITORY = re.compile(
    r"(?:(?:https?://)?(?:www\.)?github\.com/)?([\w-]+)/(?!\.+/?$)([\w.-]+?)(?:\.git|/issues)?/?",
    re.ASCII,
)
_PAGE = {"per_page": 100}
_LISTS = {"issues": ("issues", {"state": "all"}), "comments": ("issues/comments", {})}


def fetch_issues(
    repository: str, folder: Path, since: datetime | None, base_url: str | None, progress: Progress
) -> Archive:
    if not (match := _REPOSITORY.fullmatch(repository.strip())):
        raise InputError(f"{repository!r}: not a repository. Give it as OWNER/REPO.")
    owner, name = match.groups()
    token = secret("GITHUB_TOKEN") or secret("GH_TOKEN")
    service = Service(
        "GitHub",
        base_address(base_url or "api.github.com").join(f"repos/{owner}/{name}/"),
        if_missing="Check the name. A private repository needs a GITHUB_TOKEN that can read it.",
        if_refused="Set GITHUB_TOKEN to a current token that can read this repository's issues.",
        credentials={"Authorization": f"Bearer {token}"} if token else {},
    )
    path = folder / f"github-{owner}+{name}.jsonl".lower()
    with connect(service, progress) as client, open_archive(path, _key, since) as archive:
        for listed in _LISTS:
            _fetch_changes(client, archive, listed, progress)
        _fetch_older_comments(client, archive, progress)
    return archive


def _key(item: Item) -> tuple[int, int]:
    if "issue_url" in item:
        return int(item["issue_url"].rpartition("/")[2]), int(item["id"])
    return int(item["number"]), 0


def _fetch_changes(client: Client, archive: Archive, listed: str, progress: Progress) -> None:
    """Oldest change first, each page asked for by the time at which the last one ended.

    Numbered pages would skip an item whenever an earlier one is edited meanwhile, and GitHub stops
    serving them at some depth. The `next` link is for where times can't tell the place.
    """
    path, filters = _LISTS[listed]
    query = _PAGE | filters | {"sort": "updated", "direction": "asc"}
    reached = archive.mark(listed) or (_stamp(archive.since) if archive.since else "")
    reply = client.get(path, query | ({"since": reached} if reached else {}))
    guard, latest, is_in_order = PageGuard(f"GitHub's {listed}"), reached, True
    while True:
        times = [reached, *(item["updated_at"] for item in reply.value)]
        latest, is_in_order = max(latest, *times), is_in_order and times == sorted(times)
        archive.save(reply.value, {listed: latest if is_in_order or not reply.next else reached})
        guard.check(item["id"] for item in reply.value)
        progress.step(f"Fetching {listed}", len(guard.seen), None)
        if not (following := reply.next):
            return
        if is_in_order and latest > reached:
            reached = latest
            reply = client.get(path, query | {"since": reached})
        else:
            reply = client.get(following)


def _fetch_older_comments(client: Client, archive: Archive, progress: Progress) -> None:
    """An issue that was opened before `since` and changed after it still comes whole."""
    if not archive.since:
        return
    lacking = [
        issue["number"]
        for issue, held in archive.heads()
        if issue["created_at"] < _stamp(archive.since)
        and held < issue.get("comments", 0)
        and "pull_request" not in issue
    ]
    for done, number in enumerate(lacking, 1):
        try:
            archive.save(_comments(client, number), {})
        except UnavailableError:
            progress.say(f"Issue {number} is gone, with its earlier comments.")
        progress.step("Completing older issues", done, len(lacking))


def _comments(client: Client, number: int) -> list[Item]:
    reply, guard = client.get(f"issues/{number}/comments", _PAGE), PageGuard(f"issue {number}")
    comments = list(reply.value)
    while reply.next:
        guard.check(comment["id"] for comment in reply.value)
        reply = client.get(reply.next)
        comments += reply.value
    return comments


def _stamp(time: datetime) -> str:
    """As GitHub writes times, which sort as text."""
    return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
