"""Threads as arrays: everything that any method may see of each post, labels aside."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from suggestmine.acts.cues import CUES, find_cues
from suggestmine.acts.excerpts import Excerpt, read_excerpt
from suggestmine.acts.hmm import NO_CONTEXT, Forest, Ints
from suggestmine.acts.links import link_posts
from suggestmine.acts.ngrams import Rows, count_ngrams
from suggestmine.acts.structure import describe_posts
from suggestmine.encoder.weights import Floats
from suggestmine.errors import InputError
from suggestmine.progress import QUIET, Progress
from suggestmine.records import Thread

_EMBEDDING_BATCH = 2000


class Embeds(Protocol):
    def embed(self, texts: Sequence[str]) -> Floats: ...


@dataclass(frozen=True)
class Meaning:
    """What the encoder makes of N posts."""

    sentences: Floats  # (S, width) each distinct key sentence, and a last row of zeros
    keys: list[list[int]]  # for each post, the rows of its key sentences
    first: Floats  # (N, width) its first sentence
    whole: Floats  # (N, width) the unit mean of its key sentences


@dataclass(frozen=True)
class Observations:
    """N posts, thread after thread. Indices of other posts are into these N."""

    excerpts: list[Excerpt]
    threads: Ints  # copies of a thread, which share its id, share a number
    first_posts: Ints
    own_previous: Ints
    forest: Forest
    structure: Floats
    cues: Floats
    words: Rows
    frames: Rows
    meaning: Meaning | None

    def __len__(self) -> int:
        return len(self.excerpts)


def observe(
    threads: Sequence[Thread], embedder: Embeds | None, progress: Progress = QUIET
) -> Observations:
    """The threads must hold at least one post among them."""
    excerpts: list[Excerpt] = []
    structure: list[list[float]] = []
    places: list[tuple[int, ...]] = []
    numbers: dict[str, int] = {}
    for thread in threads:
        _check_ids(thread)
        first, number = len(excerpts), numbers.setdefault(thread.thread_id, len(numbers))
        own, links = read_excerpt(thread), link_posts(thread)
        excerpts += own
        structure += [list(row.values()) for row in describe_posts(thread, own, links)]
        for context, previous, role in zip(
            links.contexts, links.own_previous, links.roles, strict=True
        ):
            places.append((number, first, _moved(previous, first), _moved(context, first), role))
    numbered, first_posts, own_previous, contexts, roles = np.array(places, np.int64).T
    texts = [excerpt.text for excerpt in excerpts]
    return Observations(
        excerpts,
        numbered,
        first_posts,
        own_previous,
        Forest(contexts, roles),
        np.array(structure, np.float32),
        cue_matrix(texts),
        *count_ngrams(texts),
        _embed(excerpts, embedder, progress) if embedder else None,
    )


def cue_matrix(texts: Sequence[str]) -> Floats:
    return np.array([find_cues(text) for text in texts], np.float32).reshape(-1, len(CUES))


def _moved(index: int, offset: int) -> int:
    return index if index == NO_CONTEXT else index + offset


def _check_ids(thread: Thread) -> None:
    seen: set[str] = set()
    for post in thread.posts:
        if post.post_id in seen:
            raise InputError(
                f'thread "{thread.thread_id}": the post id "{post.post_id}" is repeated. '
                "Give each post of a thread its own id."
            )
        seen.add(post.post_id)


def _embed(excerpts: Sequence[Excerpt], embedder: Embeds, progress: Progress) -> Meaning:
    rows: dict[str, int] = {}
    keys = [[rows.setdefault(text, len(rows)) for text in w.key_texts()] for w in excerpts]
    texts, batches = list(rows), []
    for start in range(0, max(1, len(texts)), _EMBEDDING_BATCH):
        batches.append(embedder.embed(texts[start : start + _EMBEDDING_BATCH]))
        progress.step("Encoding sentences", start + len(batches[-1]), len(texts))
    sentences = np.concatenate([*batches, np.zeros((1, batches[0].shape[1]), np.float32)])
    whole = np.stack([sentences[key].sum(axis=0) for key in keys])
    whole /= np.maximum(np.linalg.norm(whole, axis=1, keepdims=True), 1e-12)
    return Meaning(sentences, keys, sentences[[key[0] if key else -1 for key in keys]], whole)
