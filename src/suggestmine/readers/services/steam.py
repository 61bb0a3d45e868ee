"""Steam reviews, as the store's /appreviews returns them or as scrapers key them by id."""

import re
from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.reviews import make_review
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_author, as_list, as_name, as_text, dig, segments_of
from suggestmine.records import Record
from suggestmine.text.dates import parse_time
from suggestmine.text.quotes import without_bbcode

_STEAM_TAG = re.compile(r"\[/?(?:h[1-3r]|spoiler|strike|noparse|olist|table|t[rhd]|\*)\]")


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a review, or a page of them."""
    is_review = (dig(review, "recommendationid") is not None for review in _reviews(value))
    return "query_summary" in value or any(is_review)


def read(sources: list[Source]) -> Iterator[Record]:
    """The reviews. A thumb is no number of stars, so it is the segment `recommended`."""
    for source in sources:
        source.detect("steam", "review")
        reviews = (review for _, page in json_objects(source) for review in _reviews(page))
        for number, review in enumerate(reviews, 1):
            text = without_bbcode(_STEAM_TAG.sub("", as_text(dig(review, "review"))))
            yield from make_review(
                source,
                as_name(dig(review, "recommendationid")),
                number,
                {"review": text},
                author=as_author(dig(review, "author", "steamid")),
                time=parse_time(
                    dig(review, "timestamp_updated") or dig(review, "timestamp_created")
                ),
                segments=segments_of(
                    recommended={"True": "yes", "False": "no"}.get(str(dig(review, "voted_up"))),
                    language=dig(review, "language"),
                ),
            )


def _reviews(page: dict[str, Any]) -> list[Any]:
    if "reviews" not in page:
        return [page]
    reviews = page["reviews"]
    return list(reviews.values()) if isinstance(reviews, dict) else as_list(reviews)
