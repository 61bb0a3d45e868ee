"""An app's latest reviews, from the App Store's public feed for each country."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from suggestmine.errors import InputError
from suggestmine.fetch.archive import Archive, Item, open_archive
from suggestmine.fetch.client import Client, Service, base_address, connect
from suggestmine.progress import Progress

_APP = re.compile(r"(?:\S*apple\.com/(?:([a-z]{2})/)?\S*/)?(?:id)?([0-9]+)(?:[/?]\S*)?")
_PAGES = 10  # the feed has no more
_ASKS_FOR_EMPTY_PAGE = 3  # it is sometimes empty for no reason


def fetch_reviews(
    app: str,
    countries: Sequence[str],
    folder: Path,
    since: datetime | None,
    base_url: str | None,
    progress: Progress,
) -> list[Archive]:
    if not (match := _APP.fullmatch(app.strip())):
        raise InputError(f'{app!r}: not an app. Give its address, or the number after "id" in it.')
    app_id, codes = match[2], _codes(countries or [match[1] or "us"])
    cure = "Check the app's number and --country."
    service = Service("the App Store", base_address(base_url or "itunes.apple.com"), cure, cure)
    archives, is_known = [], False
    with connect(service, progress) as client:
        for code in codes:
            with open_archive(folder / f"app-store-{app_id}-{code}.jsonl", _key, since) as archive:
                has_reviews = _fetch_feed(client, archive, app_id, code, progress)
                is_known = is_known or has_reviews or archive.path.exists()
                if code == codes[-1] and not is_known:
                    raise InputError(f"app {app_id}: no reviews in {', '.join(codes)}. {cure}")
            if not has_reviews:
                progress.say(f"The {code} feed has no reviews now.")
            archives.append(archive)
    return archives


def _codes(countries: Sequence[str]) -> list[str]:
    codes = list(dict.fromkeys(",".join(countries).lower().replace(" ", "").split(",")))
    for code in codes:
        if not re.fullmatch("[a-z]{2}", code):
            raise InputError(f"--country {code!r}: give a two-letter code, such as us or gb.")
    return codes


def _key(page: Item) -> tuple[int, int]:
    return int(page["feed"]["entry"]["id"]["label"]), 0


def _fetch_feed(
    client: Client, archive: Archive, app_id: str, country: str, progress: Progress
) -> bool:
    """Newest first, down to a review that a run with no gaps saved. Whether it had any."""
    had_no_gaps = bool(archive.mark("no_gaps"))
    empty, last, filled = [], _PAGES, 0
    for number in range(1, _PAGES + 1):
        path = f"{country}/rss/customerreviews/page={number}/id={app_id}/sortby=mostrecent/json"
        reviews, named_last = _page(client, path)
        progress.step(f"Fetching the {country} feed", number, last)
        if reviews:
            last, filled = named_last or last, named_last or number
            has_met = had_no_gaps and _is_held(archive, reviews[-1])
            wanted = [review for review in reviews if not _is_before(review, archive.since)]
            archive.save(({"feed": {"entry": review}} for review in wanted), {"no_gaps": ""})
            if has_met or len(wanted) < len(reviews):
                break
            if number == _PAGES and had_no_gaps:
                progress.say(f"The {country} feed no longer reaches back to the last fetch.")
        else:
            empty.append(number)
        if number >= last:
            break
    if gaps := [str(number) for number in empty if number <= filled]:
        progress.say(f"The {country} feed's page {', '.join(gaps)} came empty. Fetch again later.")
    elif filled:
        archive.save([], {"no_gaps": "yes"})
    return bool(filled)


def _page(client: Client, path: str) -> tuple[list[Item], int | None]:
    """Its reviews, and the number of the last page if it says."""
    for _ in range(_ASKS_FOR_EMPTY_PAGE):
        feed = client.get(path).value["feed"]
        if reviews := [entry for entry in _listed(feed.get("entry")) if "im:rating" in entry]:
            links = (link["attributes"] for link in _listed(feed.get("link")))
            last = next((link["href"] for link in links if link.get("rel") == "last"), "")
            number = re.search(r"page=(\d+)", last)
            return reviews, int(number[1]) if number else None
    return [], None


def _listed(value: Item | list[Item] | None) -> list[Item]:
    """The feed gives a lone entry without its list."""
    return [value] if isinstance(value, dict) else value or []


def _is_held(archive: Archive, review: Item) -> bool:
    """An edited review moves to the front, so it doesn't show where the last run began."""
    review_id = int(review["id"]["label"])
    held = None if review_id in archive.new else archive.head(review_id)
    fields = ("updated", "title", "content")
    return bool(held and all(held["feed"]["entry"].get(f) == review.get(f) for f in fields))


def _is_before(review: Item, since: datetime | None) -> bool:
    if not since or "updated" not in review:  # old feeds have no dates
        return False
    return datetime.fromisoformat(review["updated"]["label"]) < since
