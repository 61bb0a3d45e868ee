"""What is learned from whole threads, on top of the acts: each post's move and its merit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from suggestmine.acts.hmm import NO_CONTEXT, Ints, Logs, log_softmax
from suggestmine.acts.linear import Design, Linear
from suggestmine.acts.moves import Move
from suggestmine.acts.ngrams import Rows
from suggestmine.acts.observations import Observations
from suggestmine.encoder.weights import Floats

# Each kind of writer has a head, over the moves that are open to them.
MOVES = {
    "opener": (Move.NONE, Move.ANNOUNCES, Move.SELF_SOLVED),
    "asker": (Move.NONE, Move.ANSWERS, Move.WORKED, Move.FAILED, Move.SELF_SOLVED),
    "helper": (Move.NONE, Move.ANSWERS),
}
MERIT, SENTENCES = "merit", "sentences"
HEADS = (*MOVES, MERIT, SENTENCES)
ALL_MOVES = tuple(Move)
_COMMENT_ODDS = 1 / 3  # a comment that is mistaken for an answer hides a thread that waits
_RAREST_CHANCE, _OUTLINE_SCALE = 0.01, 0.5
_LOG_SCALE = 0.25  # brings the log of a chance to the spread of the other features


@dataclass(frozen=True)
class StatusModel:
    heads: Mapping[str, Linear]

    def chances(self, design: Design, seen: Observations) -> Logs:
        """p(move), (posts, ALL_MOVES), from a `move_design`."""
        chances = np.zeros((len(seen), len(ALL_MOVES)))
        for writer, rows in writers(seen).items():
            columns = np.array([ALL_MOVES.index(move) for move in MOVES[writer]])
            scores = log_softmax(self.heads[writer].scores(design))
            chances[np.ix_(rows, columns)] = np.exp(scores[rows])
        return chances

    def merits(self, design: Design, seen: Observations, chances: Logs) -> Logs:
        """Within a thread, the higher a post's merit, the likelier it is the solution."""
        return self.heads[MERIT].scores(merit_design(design, seen, chances))[:, 0]


def writers(seen: Observations) -> dict[str, Ints]:
    kinds = (seen.opens, seen.by_asker & ~seen.opens, ~seen.by_asker & ~seen.opens)
    return dict(zip(MOVES, map(np.flatnonzero, kinds), strict=True))


def best_moves(seen: Observations, chances: Logs) -> list[Move]:
    """What the export calls an answer is one, unless the asker wrote it."""
    chances = chances.copy()
    chances[seen.is_comment, ALL_MOVES.index(Move.ANSWERS)] *= _COMMENT_ODDS
    is_answer = seen.is_answer & ~seen.by_asker
    chosen = np.where(is_answer, ALL_MOVES.index(Move.ANSWERS), chances.argmax(axis=1))
    return [ALL_MOVES[index] for index in chosen]


def move_design(design: Design, seen: Observations, acts: Logs, solution: int) -> Design:
    """A post's own features, the chance of each of its `acts`, and what was offered before it."""
    offers = np.maximum(acts[:, solution], seen.is_answer) * ~seen.opens
    contexts = seen.forest.contexts
    columns = [
        seen.is_answer,
        seen.is_comment,
        np.where(contexts == NO_CONTEXT, 0, offers[contexts]),
        np.minimum(_sum_before(offers * ~seen.by_asker, seen), 1),
        seen.by_asker & (_sum_after(seen.by_asker.astype(float), seen) == 0),
    ]
    logs = np.log(np.maximum(acts, _RAREST_CHANCE)) * _LOG_SCALE
    dense = np.hstack([design.dense, acts, logs, _beside(columns)], dtype=np.float32)
    return replace(design, dense=dense)


def merit_design(design: Design, seen: Observations, chances: Logs) -> Design:
    """A post's form and place, and how it was received. Its wording would only say the topic."""
    offers, worked, failed = (
        chances[:, ALL_MOVES.index(move)] for move in (Move.ANSWERS, Move.WORKED, Move.FAILED)
    )
    offers = np.maximum(offers * ~seen.is_comment, seen.is_answer)
    parents = np.where(seen.targets == NO_CONTEXT, seen.forest.contexts, seen.targets)
    replies = parents != NO_CONTEXT

    def received(values: Logs) -> Logs:
        return np.bincount(parents[replies], values[replies], len(seen)).astype(float)

    before, after = _sum_before(offers, seen), _sum_after(offers, seen)
    columns = [
        np.log1p(before),
        np.minimum(before, 1),
        np.minimum(after, 1),
        np.log1p(seen.lengths),
        np.minimum(received(worked), 1),
        np.minimum(received(failed), 1),
        np.log1p(received(seen.by_asker.astype(float))),
        np.log1p(received(np.ones(len(seen)))),
    ]
    dense = np.hstack([design.dense[:, design.outline] * _OUTLINE_SCALE, _beside(columns)])
    return Design(dense.astype(np.float32), Rows.empty(len(seen)), 0)


def _beside(columns: Sequence[Logs]) -> Floats:
    return np.stack(columns, axis=1, dtype=np.float32)


def _sum_before(values: Logs, seen: Observations) -> Logs:
    """Over the earlier posts of each post's thread."""
    before = np.cumsum(values) - values
    return before - before[seen.first_posts]


def _sum_after(values: Logs, seen: Observations) -> Logs:
    totals = np.bincount(seen.first_posts, values)[seen.first_posts]
    return totals - _sum_before(values, seen) - values
