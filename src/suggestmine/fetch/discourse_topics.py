"""A Discourse forum's topics, each with all of its posts."""

import re
from datetime import datetime
from pathlib import Path

from httpx2 import URL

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

_POSTS_AT_ONCE = 20  # as the forum's own page asks
_RATES, _RATE_WITH_KEY = ((50, 10.0), (200, 60.0)), (60, 60.0)  # Discourse's defaults
# What the list says of a topic that changes when its content does.
_SIGNS = ("bumped_at", "last_posted_at", "posts_count", "title", "has_accepted_answer")
_OTHER_TOPICS = ("suggested_topics", "related_topics", "related_messages")


def fetch_topics(
    url: str, folder: Path, since: datetime | None, base_url: str | None, progress: Progress
) -> Archive:
    forum = base_address(re.sub(r"/latest(?:\.json)?/?$", "", url.strip()))
    key, user = secret("DISCOURSE_API_KEY"), secret("DISCOURSE_API_USERNAME") or "system"
    service = Service(
        "Discourse",
        base_address(base_url) if base_url else forum,
        if_missing="Give the address of a Discourse forum's front page.",
        if_refused="Set DISCOURSE_API_KEY and DISCOURSE_API_USERNAME to ones that can read it.",
        credentials={"Api-Key": key, "Api-Username": user} if key else {},
        rates=(*_RATES, _RATE_WITH_KEY) if key else _RATES,
    )
    name = re.sub(r"[^\w.-]+", "-", f"discourse-{forum.netloc.decode()}{forum.path}").strip("-")
    path = folder / name / f"{name}.jsonl"  # `mine` takes a folder's topics for one forum's
    with connect(service, progress) as client, open_archive(path, _key, since) as archive:
        changed, newest = _changed_topics(client, archive, progress)
        for done, (topic_id, signs) in enumerate(changed.items(), 1):
            try:
                archive.save(_pages(client, topic_id, signs), {}, whole=topic_id)
            except UnavailableError:
                progress.say(f"Topic {topic_id} is listed, but deleted or closed to us.")
            progress.step("Fetching topics", done, len(changed))
        if newest:
            archive.save([], {"newest": newest.isoformat()})
    return archive


def _key(page: Item) -> tuple[int, int]:
    return int(page["id"]), 0 if "title" in page else int(page["post_stream"]["posts"][0]["id"])


def _changed_topics(
    client: Client, archive: Archive, progress: Progress
) -> tuple[dict[int, Item], datetime | None]:
    """Down the list of latest activity, as far as the last whole run had seen."""
    seen_to = archive.mark("newest")
    floor = datetime.fromisoformat(seen_to) if seen_to else archive.since
    changed, guard, newest = {}, PageGuard("the forum's list"), None
    query: dict[str, str] = {}
    while True:
        listing = client.get("latest.json", query).value["topic_list"]
        topics = listing["topics"]
        guard.check(topic["id"] for topic in topics)
        newest = newest or max(map(_active, _unpinned(topics)), default=None)
        for topic in topics:
            signs = {name: topic.get(name) for name in _SIGNS}
            is_wanted = not archive.since or _active(topic) >= archive.since
            if is_wanted and signs != (archive.head(topic["id"]) or {}).get("listed"):
                changed[int(topic["id"])] = signs
        progress.step("Listing topics", len(guard.seen), None)
        is_past = floor and any(_active(topic) < floor for topic in _unpinned(topics))
        if is_past or not topics or not listing.get("more_topics_url"):
            return changed, newest
        query = dict(URL(listing["more_topics_url"]).params)  # its path is the web page's


def _unpinned(topics: list[Item]) -> list[Item]:
    """Pinned ones come first, however old."""
    return [topic for topic in topics if not (topic.get("pinned") or topic.get("pinned_globally"))]


def _active(topic: Item) -> datetime:
    return datetime.fromisoformat(topic.get("bumped_at") or topic["last_posted_at"])


def _pages(client: Client, topic_id: int, signs: Item) -> list[Item]:
    topic = client.get(f"t/{topic_id}.json").value
    pages = [{k: v for k, v in topic.items() if k not in _OTHER_TOPICS} | {"listed": signs}]
    given = {post["id"] for post in topic["post_stream"]["posts"]}
    rest = [post_id for post_id in topic["post_stream"].get("stream", ()) if post_id not in given]
    for start in range(0, len(rest), _POSTS_AT_ONCE):
        query = {"post_ids[]": rest[start : start + _POSTS_AT_ONCE]}
        if posts := client.get(f"t/{topic_id}/posts.json", query).value["post_stream"]["posts"]:
            pages.append({"id": topic_id, "post_stream": {"posts": posts}})
    return pages
