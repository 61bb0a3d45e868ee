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
from suggestmine.records import Placement, Post, Record, Thread
from suggestmine.text.normalise import comparison_key, short_hash

LABELS = Path(__file__).parents[4] / "datasets" / "acts"
STACK_EXCHANGE_SITES = ("quantum_computing", "history_meta", "french_meta")
MOLWENI, HTTPD = "molweni", "httpd-users"
GOOD, POTENTIAL, BAD = "Good", "Potential", "Bad"
_PLACED = (
    "accepted",
    "had_quote",
    "had_code",
    "had_link",
    "votes",
    "is_comment",
    "is_closed",
    "is_bot",
)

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


def model_labelled(data: Path, exported: Iterable[Thread]) -> dict[str, Split]:
    """The threads whose posts have acts, by source."""
    posts = _source_posts(data, exported)
    threads: dict[str, tuple[str, Thread, list[Post]]] = {}
    for row in label_rows("labels.tsv"):
        source = row["source"]
        key = (source, row["thread"], row["post"]) if source == MOLWENI else (source, row["post"])
        if key not in posts:
            raise missing_post(source, row["post"])
        thread, post = posts[key]
        _, _, own = threads.setdefault(thread.thread_id, (row["split"], thread, []))
        own.append(replace(post, labels=tuple(row["acts"].split(","))))
    splits: dict[str, Split] = {}
    for split, thread, own in threads.values():
        kept = getattr(splits.setdefault(source_of(thread), Split([], [])), split)
        kept.append(replace(thread, posts=tuple(own)))
    return splits


def label_rows(name: str) -> list[dict[str, str]]:
    with _existing(LABELS / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def missing_post(source: str, post_id: str) -> InputError:
    return InputError(f"{source}: post {post_id} is missing. Use the files in docs/acts.md.")


def source_of(thread: Thread) -> str:
    return thread.thread_id.partition("/")[0]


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


def exported_threads(exports: Path) -> list[Thread]:
    """Every thread of the real exports. Each one's id starts with its source's name."""
    files = {
        site: [exports / "stackexchange" / site / name for name in ("Posts.xml", "Comments.xml")]
        for site in STACK_EXCHANGE_SITES
    } | {HTTPD: [exports / "mbox" / "httpd-users-2020-07.mbox"]}
    threads = []
    for source, paths in files.items():
        # Message ids hold people's host names, so the labels name messages by a hash.
        rename: Callable[[str], str] = short_hash if source == HTTPD else str
        placed: dict[str, list[tuple[Placement, Record]]] = {}
        for record in read([_existing(path) for path in paths]):
            if place := record.placement:
                placed.setdefault(place.thread_id, []).append((place, record))
        for own in placed.values():
            own.sort(key=lambda pair: (not pair[0].opens, pair[0].position or 0, pair[1].time))
            posts, first = tuple(_as_post(*pair, rename) for pair in own), own[0][0]
            threads.append(Thread(f"{source}/{posts[0].post_id}", posts, first.title, first.opens))
    return threads


def _source_posts(
    data: Path, exported: Iterable[Thread]
) -> dict[tuple[str, ...], tuple[Thread, Post]]:
    """By source and post. Only Molweni's posts need their thread to be told apart."""
    posts: dict[tuple[str, ...], tuple[Thread, Post]] = {
        (source_of(thread), post.post_id): (thread, post)
        for thread in exported
        for post in thread.posts
    }
    for thread, _ in read_threads(_existing(data / "threads" / "molweni.jsonl")):
        chat = Thread(f"{MOLWENI}/{thread.thread_id}", ())
        for post in thread.posts:
            text = _SPLIT_OFF.sub("", post.text).replace("`` ", '"').replace(" ''", '"')
            posts[MOLWENI, thread.thread_id, post.post_id] = chat, replace(post, text=text)
    return posts


def _as_post(place: Placement, record: Record, rename: Callable[[str], str]) -> Post:
    return Post(
        rename(record.id),
        "\n".join(passage.text for passage in record.passages if passage.field != "title"),
        record.account or record.author,
        record.time,
        place.reply_to and rename(place.reply_to),
        **{name: getattr(place, name) for name in _PLACED},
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
