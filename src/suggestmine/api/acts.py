"""Train, run and measure dialogue-act packs on threads."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from suggestmine import acts
from suggestmine.acts.methods import DEFAULT_METHOD
from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import InputError
from suggestmine.progress import QUIET, Progress
from suggestmine.readers import items_of, read_threads
from suggestmine.readers.services.thread_lines import thread_from
from suggestmine.records import Thread
from suggestmine.workspace import labelled_threads

# Files of our thread JSON Lines, workspaces, or threads as dictionaries of the same shape. A data
# frame may have a row for each thread, or one for each post with its `thread_id`.
Threads = str | Path | Iterable[str | Path | Mapping[str, Any]]


def train_acts(
    threads: Threads,
    output: str | Path,
    *,
    method: str = DEFAULT_METHOD,
    order: int | None = None,
    from_: str | Path | None = None,
    offline: bool = False,
    progress: Progress = QUIET,
) -> acts.ActsTraining:
    """Write a pack for the posts' own act names, with any share of the posts labelled.

    With `from_`, the name or folder of a pack, the labels adjust that pack.
    """
    options = RunOptions(offline)
    return acts.train_acts(
        _labelled(threads),
        output,
        method=method,
        order=order,
        start_from=from_,
        options=options,
        progress=progress,
    )


def label_acts(
    threads: Threads, *, model: str | Path = "acts", offline: bool = False
) -> list[list[acts.PostActs]]:
    """For each thread, each post's acts. Posts that have labels keep them."""
    return list(acts.ActModel.load(model, RunOptions(offline)).label(_each(threads)))


def evaluate_acts(
    threads: Threads, *, model: str | Path = "acts", offline: bool = False
) -> acts.ActScores:
    """Precision, recall and F1 for each act, with the labels hidden from the pack."""
    return acts.evaluate_acts(_labelled(threads), acts.ActModel.load(model, RunOptions(offline)))


def _items(threads: Threads) -> Iterator[str | Path | Mapping[str, Any]]:
    of_posts: dict[object, dict[str, Any]] = {}
    for item in items_of(threads):
        if (
            isinstance(item, Mapping)
            and {"thread_id", "text"} <= item.keys()
            and "posts" not in item
        ):
            thread = {"thread_id": item["thread_id"], "title": item.get("title"), "posts": []}
            post = {**item, "text": item["text"] or ""}
            of_posts.setdefault(item["thread_id"], thread)["posts"].append(post)
        else:
            yield {} if item is None else item
    yield from of_posts.values()


def _each(threads: Threads) -> Iterator[Thread]:
    for number, item in enumerate(_items(threads), 1):
        if isinstance(item, Mapping):
            try:
                yield thread_from(dict(item), number)
            except ValueError as error:
                raise InputError(f"thread {number}: {error}. Mend it.") from error
        elif Path(item).is_dir():
            yield from labelled_threads(Path(item))
        else:
            yield from (thread for thread, _ in read_threads(item))


def _labelled(threads: Threads) -> list[Thread]:
    items = list(_items(threads))
    found = list(_each(items))
    if not any(post.labels for thread in found for post in thread.posts):
        files = ", ".join(str(item) for item in items if not isinstance(item, Mapping))
        raise InputError(
            f"{files or 'threads'}: no post has a label. "
            'Give some posts "labels", such as ["question"] or ["solution"].'
        )
    return found
