"""What the shipped `acts` pack is trained on, and how."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from suggestmine.acts.labels import QUESTION
from suggestmine.acts.methods import Method
from suggestmine.records import Thread
from suggestmine.reproduce.acts.corpora import Split, hiding, model_written, without_texts

# Model-written threads are tidier than real ones, so each counts for less.
WRITTEN_WEIGHT = 0.5
_UNTIMED_SHARE, _UNTITLED_SHARE, _NAMELESS_SHARE, _HEADLESS_SHARE = 0.5, 0.5, 0.15, 0.05


@dataclass(frozen=True)
class Examples:
    threads: list[Thread]
    weights: list[float]
    real: list[Thread]  # these two are what `threads` was made from
    written: list[Thread]


def pack_method(method: Method) -> Method:
    """The rare acts were sought out for labelling, so they need no further lift."""
    return replace(method, rarity_power=0.0)


def pack_examples(sources: Mapping[str, Split], others: Iterable[Thread]) -> Examples:
    """Each thread twice, the second time without signals that some exports lack.

    No text of the sources' tests, or of the `others`, is among them.
    """
    tests = [*others, *(thread for split in sources.values() for thread in split.test)]
    real = without_texts((thread for split in sources.values() for thread in split.train), tests)
    written = without_texts(model_written(), tests)
    draw = random.Random(0)
    threads, weights = [], []
    for kind, weight in ((real, 1.0), (written, WRITTEN_WEIGHT)):
        for thread in kind:
            threads += [thread, disguised(thread, draw)]
            weights += [weight / 2] * 2
    return Examples(threads, weights, real, written)


def disguised(thread: Thread, draw: random.Random) -> Thread:
    hidden = {"reply_to": 1.0, "is_comment": 1.0, "time": _UNTIMED_SHARE, "author": _NAMELESS_SHARE}
    thread = hiding(thread, *(name for name, share in hidden.items() if draw.random() < share))
    first, *replies = thread.posts
    if replies and draw.random() < _HEADLESS_SHARE:
        return replace(thread, posts=tuple(replies), title=None, has_opening=False)
    if thread.title is None and first.labels[:1] != (QUESTION,):  # chat, joined half-way through
        return replace(thread, has_opening=False)
    return replace(thread, title=None) if draw.random() < _UNTITLED_SHARE else thread
