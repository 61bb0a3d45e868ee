"""What it costs to add a few reviews to a large workspace, beside mining them all afresh."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path
from random import Random

from processes import run_suggestmine

from suggestmine.reproduce import datasets

_HELD = 100_000
_ADDED = 1_000
_SENTENCES_A_REVIEW = 3
_REVIEWS_A_DAY = 150


def adding(data: Path) -> Iterator[str]:
    reviews = spliced_reviews(data)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        few = write_reviews(folder / "few.jsonl", islice(reviews, 100))
        held = write_reviews(folder / "held.jsonl", islice(reviews, _HELD))
        added = write_reviews(folder / "added.jsonl", islice(reviews, _ADDED))
        run_suggestmine("mine", few, "-o", folder / "warm")  # assembles the models, if need be
        first = run_suggestmine("mine", held, "-o", folder / "out")
        second = run_suggestmine("mine", added, "-o", folder / "out")
    yield (
        f"- Mining {_HELD:,} reviews: {first.seconds:.0f} s, {first.megabytes:,.0f} MB; "
        f"adding {_ADDED:,}: {second.seconds:.1f} s, {second.megabytes:,.0f} MB; "
        f"{second.seconds / first.seconds:.1%} of the time"
    )


def spliced_reviews(data: Path) -> Iterator[dict[str, object]]:
    """Without end. Each sentence joins the halves of two real ones from one domain, since a
    sentence that recurs is scored only once."""
    domains: dict[str | None, list[list[str]]] = {}
    for example in datasets.odsm_training(data):
        if len(words := example.text.split()) >= 6:
            domains.setdefault(example.domain, []).append(words)
    random, pools = Random(0), list(domains.items())

    def sentence(pool: list[list[str]]) -> str:
        head, tail = random.sample(pool, 2)
        return " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :]).rstrip(" .") + "."

    for number in count():
        domain, pool = random.choice(pools)
        yield {
            "id": number,
            "author": f"user{random.randrange(10 * _HELD)}",
            "date": str(date(2020, 1, 1) + timedelta(number // _REVIEWS_A_DAY)),
            "rating": random.randint(1, 5),
            "product": domain,
            "text": " ".join(sentence(pool) for _ in range(_SENTENCES_A_REVIEW)),
        }


def write_reviews(path: Path, reviews: Iterable[dict[str, object]]) -> Path:
    path.write_text("".join(json.dumps(review) + "\n" for review in reviews))
    return path
