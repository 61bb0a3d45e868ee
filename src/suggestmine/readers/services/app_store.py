"""Apple's two review exports: the public RSS feed as JSON, and the App Store Connect API."""

from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.reviews import make_review
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import (
    as_author,
    as_count,
    as_link,
    as_list,
    as_name,
    as_rating,
    as_text,
    dig,
    segments_of,
)
from suggestmine.records import Record
from suggestmine.text.dates import parse_time


def is_feed(value: dict[str, Any]) -> bool:
    """Whether the object is a page of the feed, which may have no entries."""
    return dig(value, "feed", "author", "name", "label") is not None or any(
        isinstance(dig(entry, "im:rating"), dict) for entry in as_list(dig(value, "feed", "entry"))
    )


def is_connect(value: dict[str, Any]) -> bool:
    """Whether the object is a page of customerReviews, or one of its items."""
    if "customerReviews" in as_text(dig(value, "links", "self")):
        return True
    return any(dig(item, "type") == "customerReviews" for item in as_list(value.get("data", value)))


def read_feed(sources: list[Source]) -> Iterator[Record]:
    """The reviews in pages of the feed."""
    for source in sources:
        source.detect("app-store-rss", "title", "content")
        pages = (page for _, page in json_objects(source))
        entries = (entry for page in pages for entry in as_list(dig(page, "feed", "entry")))
        number = 0
        for number, entry in enumerate(entries, 1):
            if dig(entry, "im:rating") is None:
                source.log.skip("app description")
                continue
            yield from make_review(
                source,
                as_name(dig(entry, "id", "label")),
                number,
                {field: dig(entry, field, "label") for field in ("title", "content")},
                author=as_author(dig(entry, "author", "name", "label")),
                time=parse_time(dig(entry, "updated", "label")),
                rating=as_rating(dig(entry, "im:rating", "label")),
                link=as_link(dig(entry, "link", "attributes", "href")),
                segments=segments_of(version=dig(entry, "im:version", "label")),
            )
        if not number:
            source.warn("this page of the feed has no reviews.")


def read_connect(sources: list[Source]) -> Iterator[Record]:
    """The reviews in pages of the API. The developer's replies are in `included`, unread."""
    seen = total = 0
    every_page_has_next = True
    for source in sources:
        source.detect("app-store-connect", "title", "body")
        for _, page in json_objects(source):
            every_page_has_next &= bool(dig(page, "links", "next"))
            total = max(total, as_count(dig(page, "meta", "paging", "total")))
            for item in as_list(page.get("data", page)):
                if dig(item, "type") != "customerReviews":
                    source.log.skip("developer's reply")
                    continue
                seen += 1
                review = dig(item, "attributes")
                yield from make_review(
                    source,
                    as_name(item.get("id")),
                    seen,
                    {field: dig(review, field) for field in ("title", "body")},
                    author=as_author(dig(review, "reviewerNickname")),
                    time=parse_time(dig(review, "createdDate")),
                    rating=as_rating(dig(review, "rating")),
                    segments=segments_of(territory=dig(review, "territory")),
                )
    if seen < total or (every_page_has_next and not total):
        sources[-1].warn(
            f"partial export: {seen} of {total or 'more'} reviews. "
            "Follow links.next, and pass every page."
        )
