"""Beyond the main act: a post's further acts, and the outcome of feedback."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from suggestmine.acts.cues import has_cue
from suggestmine.acts.hmm import Ints, Logs, log_softmax
from suggestmine.acts.labels import FAILED, FEEDBACK, OTHER, OUTCOMES, WORKED, Gold
from suggestmine.acts.linear import MAX_STEPS, Design, Linear, fit_logistic
from suggestmine.acts.observations import Observations

_PENALTY = 1.0
_RANKING_STEPS = 12  # a rough fit will do if it only ranks sentences as evidence
_FURTHER_ACT_SCORE = -0.25  # log odds
_SURE_OUTCOME = 0.5  # no outcome is better than the opposite one


@dataclass(frozen=True)
class Details:
    presence: Linear  # for each act, the log odds that a post performs it at all
    outcomes: Linear | None  # over OUTCOMES; None if the training labels had none
    several_acts: bool  # whether any training post had more than one

    @classmethod
    def fit(
        cls, design: Design, golds: Sequence[Gold], labels: Sequence[str], weights: Logs
    ) -> "Details":
        performs = np.array([[label in gold.acts for label in labels] for gold in golds], float)
        labelled = weights * performs.any(axis=1)
        several_acts = any(len(gold.acts) > 1 for gold in golds)
        steps = MAX_STEPS if several_acts else _RANKING_STEPS
        presence = fit_logistic(
            design, performs, labelled, penalty=_PENALTY, exclusive=False, steps=steps
        )
        outcomes = None
        if {WORKED, FAILED} <= {gold.outcome for gold in golds}:
            targets = np.eye(len(OUTCOMES))[[OUTCOMES.index(gold.outcome) for gold in golds]]
            feedback = performs[:, labels.index(FEEDBACK)]
            # Feedback with no outcome is rare, and mistaking it would close or reopen a thread.
            feedback = feedback * (1 + targets[:, OUTCOMES.index(None)])
            outcomes = fit_logistic(design, targets, feedback, penalty=_PENALTY)
        return cls(presence, outcomes, several_acts)

    def all_acts(
        self, design: Design, seen: Observations, main: Ints, labels: Sequence[str]
    ) -> list[tuple[str, ...]]:
        """Main act first. A further act needs a sentence of its own, and `other` is never one."""
        found = []
        for act, scores, excerpt in zip(
            main, self.presence.scores(design), seen.excerpts, strict=True
        ):
            further = [
                labels[other]
                for other in np.argsort(-scores)
                if scores[other] > _FURTHER_ACT_SCORE and other != act and labels[other] != OTHER
            ]
            room = max(0, len(excerpt.sentences) - 1) if self.several_acts else 0
            found.append((labels[act], *further[:room]))
        return found

    def feedback_outcomes(self, design: Design, seen: Observations) -> list[str | None]:
        """What each post would report, were it feedback."""
        if self.outcomes is None:
            return [_outcome_by_cue(excerpt.text) for excerpt in seen.excerpts]
        chances = np.exp(log_softmax(self.outcomes.scores(design)))
        return [OUTCOMES[row.argmax()] if row.max() > _SURE_OUTCOME else None for row in chances]


def _outcome_by_cue(text: str) -> str | None:
    return next((outcome for outcome in (FAILED, WORKED) if has_cue(outcome, text)), None)
