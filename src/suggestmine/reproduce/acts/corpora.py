"""The labelled threads: public sets, and our model-made labels joined to their texts by id."""

import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from suggestmine.acts.labels import FEEDBACK
from suggestmine.errors import InputError
from suggestmine.readers import read, read_threads
from suggestmine.records import Post, Record, Thread
from suggestmine.text.normalise import comparison_key, short_hash

LABELS = Path(__file__).parents[4] / "datasets" / "acts"
STACK_EXCHANGE_SITES = ("quantum_computing", "history_meta")
MOLWENI, HTTPD = "molweni", "httpd-users"
GOOD, POTENTIAL, BAD = "Good", "Potential", "Bad"

_SPLIT_OFF = re.compile(
    r" (?=n't\b|'(?:s|m|re|ve|ll|d)\b|[.,?!:;)](?: |$))|(?<=\b[gw][oa]n) (?=na)"
)


@dataclass(frozen=True)
class Split:
    train: list[Thread]
    test: list[Thread]


def qatar_living(data: Path) -> Split:
    """The official three classes, with the development threads left out."""
    splits: dict[str, list[Thread]] = {"train": [], "dev": [], "test": []}
    for thread, line in read_threads(_existing(data / "threads" / "qatar_living.jsonl")):
        splits[line["split"]].append(_each_post(thread, _with_official_label))
    return Split(without_texts(splits["train"], splits["test"]), splits["test"])


def leda(data: Path) -> list[Thread]:
    return [thread for thread, _ in read_threads(_existing(data / "threads" / "leda.jsonl"))]


def model_labelled(data: Path, exports: Path) -> dict[str, Split]:
    """By source. Each thread's id starts with its source's name."""
    posts, titles = _source_posts(data, exports)
    rows: dict[tuple[str, str, str], list[Post]] = {}
    with _existing(LABELS / "labels.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            source, thread_id = row["source"], row["thread"]
            post = posts.get((source, thread_id, row["post"]))
            if post is None:
                raise InputError(
                    f"{source}: post {row['post']} is missing. Use the files in docs/acts.md."
                )
            labelled = replace(post, labels=tuple(row["acts"].split(",")))
            rows.setdefault((source, thread_id, row["split"]), []).append(labelled)
    splits: dict[str, Split] = {}
    for (source, thread_id, split), own in rows.items():
        title, opens = titles.get((source, thread_id), (None, source == MOLWENI))
        thread = Thread(f"{source}/{thread_id}", tuple(own), title, opens)
        getattr(splits.setdefault(source, Split([], [])), split).append(thread)
    return splits


def model_written() -> list[Thread]:
    return [
        replace(thread, posts=tuple(map(_with_outcome, thread.posts, line["posts"])))
        for path in sorted(LABELS.glob("written*.jsonl"))
        for thread, line in read_threads(path)
    ]


def without_texts(threads: Iterable[Thread], tests: Iterable[Thread]) -> list[Thread]:
    """Drop each post whose text is in a test, and the whole thread if that is its first."""
    taken = {comparison_key(post.text) for thread in tests for post in thread.posts} - {""}
    return [
        replace(thread, posts=tuple(p for p in thread.posts if comparison_key(p.text) not in taken))
        for thread in threads
        if comparison_key(thread.posts[0].text) not in taken
    ]


def hiding(thread: Thread, *fields: str) -> Thread:
    """The thread as an export without those fields of a post would give it."""
    blanks: dict[str, Any] = dict.fromkeys(fields)
    return _each_post(thread, lambda post: replace(post, **blanks))


def _source_posts(
    data: Path, exports: Path
) -> tuple[dict[tuple[str, str, str], Post], dict[tuple[str, str], tuple[str | None, bool]]]:
    files = {
        site: [exports / "stackexchange" / site / name for name in ("Posts.xml", "Comments.xml")]
        for site in STACK_EXCHANGE_SITES
    } | {HTTPD: [exports / "mbox" / "httpd-users-2020-07.mbox"]}
    posts, titles = {}, {}
    for source, paths in files.items():
        # Message ids hold people's host names, so the labels name messages by a hash.
        rename: Callable[[str], str] = short_hash if source == HTTPD else str
        for record in read([_existing(path) for path in paths]):
            if place := record.placement:
                posts[source, rename(place.thread_id), rename(record.id)] = _as_post(record)
                if place.opens:
                    titles[source, rename(place.thread_id)] = (place.title, True)
    for thread, _ in read_threads(_existing(data / "threads" / "molweni.jsonl")):
        for post in thread.posts:
            text = _SPLIT_OFF.sub("", post.text).replace("`` ", '"').replace(" ''", '"')
            posts[MOLWENI, thread.thread_id, post.post_id] = replace(post, text=text)
    return posts, titles


def _as_post(record: Record) -> Post:
    place = record.placement
    assert place is not None
    return Post(
        record.id,
        "\n".join(passage.text for passage in record.passages if passage.field != "title"),
        record.author,
        record.time,
        place.reply_to,
        accepted=place.accepted,
        had_quote=place.had_quote,
        had_code=place.had_code,
        had_link=place.had_link,
    )


def _each_post(thread: Thread, change: Callable[[Post], Post]) -> Thread:
    return replace(thread, posts=tuple(map(change, thread.posts)))


def _with_official_label(post: Post) -> Post:
    labels = (label if label in (GOOD, POTENTIAL) else BAD for label in post.labels)
    return replace(post, labels=tuple(labels))


def _with_outcome(post: Post, written: Mapping[str, Any]) -> Post:
    feedback = f"{FEEDBACK}:{written['outcome']}" if written.get("outcome") else FEEDBACK
    labels: Sequence[str] = [feedback if label == FEEDBACK else label for label in post.labels]
    return replace(post, labels=tuple(labels))


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path}: no such file. docs/acts.md lists the data that this needs.")
    return path
