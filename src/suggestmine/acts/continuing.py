"""Go on from a trained pack, so that a few labelled posts adjust it and don't replace it.

Each linear model is refitted with its change penalised, not its size. Corrections are mostly of
mistakes, and alone would teach that the pack is always wrong. So the unlabelled posts take part
too, with the pack's own opinion of them as their labels.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from suggestmine.acts.hmm import UNLABELLED, log_softmax
from suggestmine.acts.labels import FEEDBACK, OUTCOMES, SOLUTION, Gold, gold_of
from suggestmine.acts.linear import Design, Linear, fit_logistic
from suggestmine.acts.moves import move_of
from suggestmine.acts.observations import Embeds, Observations, observe
from suggestmine.acts.status_model import MOVES, StatusModel, move_design, writers
from suggestmine.acts.storage import Parameters
from suggestmine.progress import QUIET, Progress
from suggestmine.records import Thread

Flags = NDArray[np.bool_]

PENALTY = 2.0
UNLABELLED_MASS = 3.0  # the most that they weigh together, as a multiple of the labelled posts


def continue_acts(
    start: Parameters,
    threads: Sequence[Thread],
    embedder: Embeds | None,
    progress: Progress = QUIET,
) -> Parameters:
    """`start` must be of the `encoder` method, and know every act of the labels."""
    seen, golds = observe(threads, embedder, progress), gold_of(threads)
    design, tagger, details = start.features.design(seen), start.tagger, start.details
    assert isinstance(tagger.emissions, Linear)
    states = start.labels[: len(tagger.lift)]
    main = np.array([[gold.acts[:1] == (act,) for act in states] for gold in golds])
    performs = np.array([[act in gold.acts for act in start.labels] for gold in golds])
    tagger = replace(tagger, emissions=_adjusted(tagger.emissions, design, main))
    details = replace(
        details, presence=_adjusted(details.presence, design, performs, exclusive=False)
    )
    if details.outcomes:
        reports = [[FEEDBACK in g.acts and g.outcome == o for o in OUTCOMES] for g in golds]
        details = replace(details, outcomes=_adjusted(details.outcomes, design, np.array(reports)))
    statuses = start.statuses
    if statuses:
        _, acts = tagger.tag(design, seen.forest, np.full(len(seen), UNLABELLED))
        moves = move_design(design, seen, acts, start.labels.index(SOLUTION))
        statuses = _adjusted_moves(statuses, moves, seen, golds)
    return replace(start, tagger=tagger, details=details, statuses=statuses)


def _adjusted_moves(
    statuses: StatusModel, design: Design, seen: Observations, golds: Sequence[Gold]
) -> StatusModel:
    moves = [
        gold.acts and move_of(gold.acts, gold.outcome, opens=opens, by_asker=by_asker, given=True)
        for gold, opens, by_asker in zip(golds, seen.opens, seen.by_asker, strict=True)
    ]
    heads = dict(statuses.heads)
    for writer, rows in writers(seen).items():
        labels = np.array([[move is own for own in MOVES[writer]] for move in moves])
        among = np.isin(np.arange(len(seen)), rows)
        heads[writer] = _adjusted(heads[writer], design, labels, among=among)
    return StatusModel(heads)


def _adjusted(
    model: Linear,
    design: Design,
    labels: Flags,
    *,
    exclusive: bool = True,
    among: Flags | None = None,
) -> Linear:
    """A row of `labels` with nothing in it is unlabelled."""
    among = np.ones(len(labels), bool) if among is None else among
    labelled = among & (labels.sum(axis=1) > 0)
    if not labelled.any():
        return model
    others, scores = ~labelled & among, model.scores(design)
    opinions = np.exp(log_softmax(scores) if exclusive else -np.logaddexp(0, -scores))
    trust = min(1.0, UNLABELLED_MASS * labelled.sum() / max(others.sum(), 1))
    targets, weights = np.where(labelled[:, None], labels, opinions), labelled + trust * others
    return fit_logistic(
        design, targets, weights, penalty=PENALTY, exclusive=exclusive, start_from=model
    )
