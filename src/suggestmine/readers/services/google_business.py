"""Google Business Profile reviews, from the API or from Takeout."""

import re
from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.reviews import make_review
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_author, as_list, as_name, as_text, dig, segments_of
from suggestmine.records import Record
from suggestmine.text.dates import parse_time

_STARS = {"ONE": 1.0, "TWO": 2.0, "THREE": 3.0, "FOUR": 4.0, "FIVE": 5.0}
_LOCATION = re.compile(r"locations/([^/]+)")


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a review, or a page of them."""
    return any(as_text(dig(review, "starRating")) in _STARS for review in _reviews(value))


def read(sources: list[Source]) -> Iterator[Record]:
    """The reviews. The owner's replies are in `reviewReply`, unread."""
    for source in sources:
        source.detect("google-business", "comment")
        reviews = (review for _, page in json_objects(source) for review in _reviews(page))
        for number, review in enumerate(reviews, 1):
            path = as_text(dig(review, "name"))
            location = _LOCATION.search(path)
            yield from make_review(
                source,
                as_name(dig(review, "reviewId") or path.rpartition("/")[2]),
                number,
                {"comment": _once(as_text(dig(review, "comment")))},
                author=as_author(dig(review, "reviewer", "displayName")),
                time=parse_time(dig(review, "updateTime") or dig(review, "createTime")),
                rating=_STARS.get(as_text(dig(review, "starRating"))),
                segments=segments_of(location=location and location[1]),
            )


def _reviews(page: dict[str, Any]) -> list[Any]:
    if "locationReviews" in page:  # a batch of several locations
        return [dig(entry, "review") for entry in as_list(page["locationReviews"])]
    return as_list(page.get("reviews", page if "starRating" in page else None))


def _once(comment: str) -> str:
    """Google's translation, which is in the owner's language, whichever of the two is first."""
    translation = comment.partition("(Translated by Google)")[2].partition("(Original)")[0]
    return translation.strip() or comment
