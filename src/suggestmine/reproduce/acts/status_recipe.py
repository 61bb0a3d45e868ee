"""Fit the status model on top of a pack's acts."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from suggestmine.acts.em import fit_tagger
from suggestmine.acts.evidence import SUMMARY_ACTS, summary_design, weigh_sentences
from suggestmine.acts.hmm import UNLABELLED, Ints, Logs
from suggestmine.acts.labels import FAILED, SOLUTION, WORKED, gold_of, main_acts
from suggestmine.acts.linear import Design, Linear, fit_logistic
from suggestmine.acts.moves import Move
from suggestmine.acts.observations import Embeds, Observations, observe
from suggestmine.acts.status_model import (
    MERIT,
    MOVES,
    SENTENCES,
    StatusModel,
    merit_design,
    move_design,
    writers,
)
from suggestmine.acts.storage import Parameters
from suggestmine.records import Post, Thread
from suggestmine.reproduce.acts.recipe import disguised
from suggestmine.reproduce.acts.status_cases import Case

# Chosen by cross-validation on the training threads, and on Qatar Living's development threads.
MOVE_PENALTY, MERIT_PENALTY, SENTENCE_PENALTY = 1.0, 3.0, 1.0
LIFTS = {  # added to a move's log odds
    ("opener", Move.ANNOUNCES): 0.6,
    ("opener", Move.SELF_SOLVED): 0.6,
    ("asker", Move.SELF_SOLVED): 0.6,
    ("helper", Move.ANSWERS): 0.5,
}
_FOLDS = 4


def fit_statuses(
    parameters: Parameters,
    cases: Sequence[Case],
    weights: Sequence[float],
    voted: Sequence[Thread],
    embedder: Embeds,
) -> StatusModel:
    """`voted` are threads of several answers, whose acceptance and votes teach merit."""
    heads = _fit_moves(parameters, cases, weights, embedder)
    summarised = [
        (case, weight) for case, weight in zip(cases, weights, strict=True) if case.sentences
    ]
    heads[SENTENCES] = _fit_sentences(parameters, summarised, embedder)
    heads[MERIT] = _fit_merit(parameters, StatusModel(heads), voted, embedder)
    return StatusModel(heads)


def _fit_moves(
    parameters: Parameters, cases: Sequence[Case], weights: Sequence[float], embedder: Embeds
) -> dict[str, Linear]:
    draw = random.Random(0)
    threads = [t for case in cases for t in (case.thread, disguised(case.thread, draw))]
    moves = [cases[n // 2].moves.get(p.post_id) for n, t in enumerate(threads) for p in t.posts]
    mass = np.repeat(np.repeat(weights, 2) / 2, [len(thread.posts) for thread in threads])
    seen = observe(threads, embedder)
    design = parameters.features.design(seen)
    acts = _unseen_acts(parameters, threads, design, seen, mass)
    design = move_design(design, seen, acts, parameters.labels.index(SOLUTION))
    heads = {}
    for writer, rows in writers(seen).items():
        targets = np.array([[move is own for own in MOVES[writer]] for move in moves], float)
        known = np.zeros(len(seen))
        known[rows] = (mass * targets.any(axis=1))[rows]
        head = fit_logistic(design, targets, known, penalty=MOVE_PENALTY)
        lifts = np.array([LIFTS.get((writer, move), 0) for move in MOVES[writer]], np.float32)
        heads[writer] = replace(head, bias=head.bias + lifts)
    return heads


def _unseen_acts(
    parameters: Parameters,
    threads: Sequence[Thread],
    design: Design,
    seen: Observations,
    mass: Logs,
) -> Logs:
    """p(act), each thread's from a tagger that never saw it, and so as unsure as on new ones."""
    gold, hidden = main_acts(gold_of(threads), parameters.labels), np.full(len(seen), UNLABELLED)
    acts = np.zeros((len(seen), len(parameters.labels)))
    for fold in range(_FOLDS):
        held = seen.threads % _FOLDS == fold
        used = mass * (gold != UNLABELLED) * ~held
        fit = fit_tagger(parameters.tagger.method, design, seen.forest, gold.clip(min=0), used)
        acts[held] = fit.tagger.tag(design, seen.forest, hidden)[1][held]
    return acts


def _fit_sentences(
    parameters: Parameters, cases: Sequence[tuple[Case, float]], embedder: Embeds
) -> Linear:
    posts = [(case, post.post_id, weight) for case, weight in cases for post in case.thread.posts]
    seen = observe([case.thread for case, _ in cases], embedder)
    reports = {Move.WORKED: WORKED, Move.SELF_SOLVED: WORKED, Move.FAILED: FAILED}
    outcomes = [reports.get(case.moves.get(post, Move.NONE)) for case, post, _ in posts]
    merits, design = weigh_sentences(parameters, seen, outcomes)
    design = summary_design(design, seen, merits)
    spans = [sentence.span for excerpt in seen.excerpts for sentence in excerpt.sentences]
    mass = np.array([weight for *_, weight in posts])[seen.owners] * [bool(s) for s in spans]
    heads = []
    for act in SUMMARY_ACTS:
        wanted = [case.sentences.get((post, act), ()) for case, post, _ in posts]
        good = [
            span is not None
            and any(start < span[1] and span[0] < end for start, end in wanted[owner])
            for span, owner in zip(spans, seen.owners, strict=True)
        ]
        heads.append(
            _fit_ranking(design, np.array(good, float), seen.owners, mass, SENTENCE_PENALTY)
        )
    return Linear(
        *(np.hstack(parts) for parts in zip(*(vars(h).values() for h in heads), strict=True))
    )


def _fit_merit(
    parameters: Parameters, statuses: StatusModel, threads: Sequence[Thread], embedder: Embeds
) -> Linear:
    seen = observe(threads, embedder)
    design = parameters.features.design(seen)
    _, acts = parameters.tagger.tag(design, seen.forest, np.full(len(seen), UNLABELLED))
    chances = statuses.chances(
        move_design(design, seen, acts, parameters.labels.index(SOLUTION)), seen
    )
    good = np.array([credit for thread in threads for credit in _credits(thread.posts)])
    design = merit_design(design, seen, chances)
    return _fit_ranking(design, good, seen.first_posts, seen.is_answer.astype(float), MERIT_PENALTY)


def _credits(posts: Sequence[Post]) -> list[float]:
    """The asker's choice counts for more than the voters'."""
    top = max(post.votes or 0 for post in posts[1:] if not post.is_comment)
    return [3.0 * post.accepted + (post.votes == top) for post in posts]


def _fit_ranking(design: Design, good: Logs, rivals: Ints, mass: Logs, penalty: float) -> Linear:
    """Rivals among which none is good teach nothing."""
    good = good * (mass > 0)
    totals = np.bincount(rivals, good)[rivals]
    shares = (good / np.maximum(totals, 1))[:, None]
    return fit_logistic(design, shares, mass * (totals > 0), penalty=penalty, rivals=rivals)
