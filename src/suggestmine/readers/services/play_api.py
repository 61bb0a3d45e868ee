"""Google Play reviews, from the Developer API's reviews.list."""

from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.reviews import make_review
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import (
    as_author,
    as_list,
    as_name,
    as_rating,
    as_text,
    dig,
    segments_of,
)
from suggestmine.records import Record
from suggestmine.text.dates import parse_time


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a review, or a page of them."""
    return any(map(_user_comment, _reviews(value)))


def read(sources: list[Source]) -> Iterator[Record]:
    """The reviews. The developer's replies are in `developerComment`, unread."""
    for source in sources:
        source.detect("play-api", "title", "text")
        reviews = (review for _, page in json_objects(source) for review in _reviews(page))
        for number, review in enumerate(reviews, 1):
            comment = _user_comment(review)
            *title, text = as_text(dig(comment, "text")).split("\t", 1)
            yield from make_review(
                source,
                as_name(dig(review, "reviewId")),
                number,
                {"title": title, "text": text},
                author=as_author(dig(review, "authorName")),
                time=parse_time(dig(comment, "lastModified", "seconds")),
                rating=as_rating(dig(comment, "starRating")),
                segments=segments_of(
                    version=dig(comment, "appVersionName"),
                    device=dig(comment, "device"),
                    language=dig(comment, "reviewerLanguage"),
                ),
            )


def _reviews(page: dict[str, Any]) -> list[Any]:
    return as_list(page.get("reviews", page if "reviewId" in page else None))


def _user_comment(review: Any) -> Any:
    comments = (dig(comment, "userComment") for comment in as_list(dig(review, "comments")))
    return next(filter(None, comments), None)
