"""Test sets in other languages, labelled by the people who published them."""

from pathlib import Path
from typing import NamedTuple

from suggestmine.reproduce.packs.public_labels import APPS, french_reviews, published_rows
from suggestmine.text.sentences import split_sentences


class Row(NamedTuple):
    text: str
    asks: bool  # a feature request, or a proposal
    complains: bool


def french(data: Path) -> list[Row]:
    """Of the app that training leaves out."""
    return list(map(Row._make, french_reviews(data, APPS[-1])))


def arabic(data: Path) -> list[Row]:
    return [
        Row(row["review"], row["Label"] == "improvement_request", row["Label"] == "bug_report")
        for row in published_rows(data, "languages/ar_app_reviews.csv")
    ]


def german(data: Path) -> list[Row]:
    rows = published_rows(data, "languages/de_mobility_sentences.csv")
    return [Row(row["content"], "mpos" in row["code"], False) for row in rows]


def texts(data: Path) -> list[str]:
    """Every row, and each of its sentences."""
    whole = [row.text for rows in (french, arabic, german) for row in rows(data)]
    return [*whole, *(sentence for text in whole for sentence in split_sentences(text))]
