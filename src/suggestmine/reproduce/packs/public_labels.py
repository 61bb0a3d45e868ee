"""Public sets whose terms allow a shipped default to train on them, with their own labels."""

import csv
from pathlib import Path

from suggestmine.reproduce.datasets import checked
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import OTHER_DOMAIN, OTHER_KINDS, REPLY_CONTEXT
from suggestmine.text.normalise import short_hash

APPS = ("Garmin Connect", "Huawei Health", "Samsung Health")


def minibar_reviews(data: Path, app: str) -> list[Example]:
    """Whole English reviews; a feature request counts as a suggestion."""
    rows = published_rows(data, f"minibar/dataset/for_classification/{app}.en.csv")
    return [Example.yes_or_no(row["data"], row["feature_request"] == "1") for row in rows]


def french_reviews(data: Path, app: str) -> list[tuple[str, bool, bool]]:
    """(review, whether it is a feature request, whether it is a problem report)"""
    rows = published_rows(data, f"minibar/dataset/for_classification/{app}.fr.csv")
    return [(r["data"], r["feature_request"] == "1", r["problem_report"] == "1") for r in rows]


def minibar_groups(data: Path, app: str, kind: str = "feature_request") -> list[tuple[str, str]]:
    """(review, its group) for the English reviews that the set's authors grouped."""
    rows = published_rows(data, f"minibar/dataset/for_clustering/labelled/{app}/{kind}.csv")
    return [(row["data"], row["ground_truth"]) for row in rows if row["ori_lang"] == "en"]


def reddit_advice(data: Path, count: int) -> list[Example]:
    """Sentences on which the set's two ways of merging its labellers' votes agree."""
    rows = published_rows(data, "reddit_advice/Dataset/needadvice_train.tsv")
    examples = [
        Example(
            row["Sentence"],
            frozenset({"tip"}) if row["DS_Label"] == "1" else OTHER_KINDS,
            OTHER_DOMAIN,
            REPLY_CONTEXT if number % 2 else None,
            "reddit_advice",
            weight=0.5,
        )
        for number, row in enumerate(rows)
        if row["DS_Label"] == row["Majority_label"]
    ]
    return _sample(examples, count)


def peer_reviews(data: Path, count: int) -> list[Example]:
    kinds = {"Todo": {"request"}, "Weakness": OTHER_KINDS, "Recap": {"none"}, "Strength": {"none"}}
    examples = [
        Example(
            row["review_text"],
            frozenset(kinds[row["prag"]]),
            OTHER_DOMAIN,
            id="f1000rd",
            weight=0.5,
        )
        for row in published_rows(data, "f1000rd/data/simple/prag.csv")
        if row["prag"] in kinds
    ]
    return _sample(examples, count)


def _sample(examples: list[Example], count: int) -> list[Example]:
    return sorted(examples, key=lambda example: short_hash(example.text))[:count]


def published_rows(data: Path, name: str) -> list[dict[str, str]]:
    with checked(data, name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if name.endswith(".tsv") else ","))
