"""Threads as arrays: everything that any method may see of each post, labels aside."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from suggestmine.acts.cues import CUES, find_cues
from suggestmine.acts.excerpts import Excerpt, read_excerpt
from suggestmine.acts.hmm import NO_CONTEXT, Forest, Ints
from suggestmine.acts.links import Role, link_posts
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
    targets: Ints
    forest: Forest
    by_asker: NDArray[np.bool_]
    is_answer: NDArray[np.bool_]  # neither this nor the next, where the export doesn't say
    is_comment: NDArray[np.bool_]
    lengths: Ints
    structure: Floats
    cues: Floats  # 1 for a cue in the first sentence, and a half for one that is only later
    owners: Ints  # for each sentence of the excerpts, its post
    sentence_cues: Floats
    words: Rows
    frames: Rows
    meaning: Meaning | None

    def __len__(self) -> int:
        return len(self.excerpts)

    @property
    def opens(self) -> NDArray[np.bool_]:
        return self.forest.roles == Role.OPENING


def observe(
    threads: Sequence[Thread], embedder: Embeds | None, progress: Progress = QUIET
) -> Observations:
    """The threads must hold at least one post among them."""
    excerpts: list[Excerpt] = []
    structure: list[list[float]] = []
    places: list[tuple[int, ...]] = []
    by_asker: list[bool] = []
    numbers: dict[str, int] = {}
    for thread in threads:
        _check_ids(thread)
        first, number = len(excerpts), numbers.setdefault(thread.thread_id, len(numbers))
        own, links = read_excerpt(thread), link_posts(thread)
        excerpts += own
        structure += [list(row.values()) for row in describe_posts(thread, own, links)]
        by_asker += links.by_asker
        for role, *others in zip(
            links.roles, links.own_previous, links.targets, links.contexts, strict=True
        ):
            places.append((number, first, role, *(_moved(other, first) for other in others)))
    numbered, first_posts, roles, own_previous, targets, contexts = np.array(places, np.int64).T
    posts = [post for thread in threads for post in thread.posts]
    owners = np.repeat(np.arange(len(posts)), [len(excerpt.sentences) for excerpt in excerpts])
    found = [find_cues(sentence.text) for excerpt in excerpts for sentence in excerpt.sentences]
    sentence_cues = np.array(found, np.float32).reshape(-1, len(CUES))
    return Observations(
        excerpts,
        numbered,
        first_posts,
        own_previous,
        targets,
        Forest(contexts, roles),
        np.array(by_asker),
        np.array([post.is_comment is False for post in posts]) & (roles != Role.OPENING),
        np.array([post.is_comment is True for post in posts]),
        np.array([len(post.text) for post in posts]),
        np.array(structure, np.float32),
        _post_cues(sentence_cues, owners, len(posts)),
        owners,
        sentence_cues,
        *count_ngrams([excerpt.text for excerpt in excerpts]),
        _embed(excerpts, embedder, progress) if embedder else None,
    )


def _post_cues(sentence_cues: Floats, owners: Ints, posts: int) -> Floats:
    cues = np.zeros((posts, len(CUES)), np.float32)
    is_first = np.diff(owners, prepend=-1) > 0
    np.maximum.at(cues, owners, sentence_cues * np.where(is_first, 1, 0.5)[:, None])
    return cues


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
