"""Change the last head's output layer to suit some labels, and as little as possible otherwise.

The penalty is on the change in the pack's answers: to the user's unlabelled sentences, and to a
stock of sentences on other subjects. So a correction reaches the sentences that are like it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize

from suggestmine.encoder.weights import Floats
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import KINDS
from suggestmine.text.normalise import comparison_key, short_hash
from suggestmine.train.refit.features import Head
from suggestmine.train.refit.likelihood import label_loss

# Chosen on sources that `reproduce corrections` doesn't score.
_RIDGE, _HOLD_OWN, _HOLD_STOCK = 40.0, 3.0, 10.0
_FOLDS = 10


@dataclass(frozen=True)
class KindFitter:
    rules: DecisionRules
    prevalence: float | None
    penalty: NDArray[Any]  # the Cholesky factor of its matrix

    @classmethod
    def holding(
        cls, rules: DecisionRules, prevalence: float | None, own: Floats, stock: Floats
    ) -> "KindFitter":
        """`own` and `stock` are the features of the sentences whose answers should stay."""
        matrix = _HOLD_OWN * _moments(own) + _HOLD_STOCK * _moments(stock)
        matrix += _RIDGE * stock.var(axis=0).mean() * np.eye(len(matrix))
        return cls(rules, prevalence, cholesky(matrix, lower=True))

    def fit(self, labelled: Head, allowed: NDArray[np.bool_]) -> Floats:
        """The change, (features, kinds)."""
        # In this basis the penalty is a plain sum of squares, with no more terms than labels.
        whitened = solve_triangular(self.penalty, labelled.features.T, lower=True)
        basis, design = np.linalg.qr(whitened)

        def objective(flat: NDArray[Any]) -> tuple[float, NDArray[Any]]:
            logits = labelled.logits + design.T @ flat.reshape(-1, len(KINDS))
            loss, gradient = label_loss(self.rules, logits, allowed, self.prevalence)
            return loss + flat @ flat / 2, (design @ gradient).ravel() + flat

        best = minimize(objective, np.zeros(len(design) * len(KINDS)), jac=True, method="L-BFGS-B")
        change = solve_triangular(self.penalty.T, basis @ best.x.reshape(-1, len(KINDS)))
        return change.astype(np.float32)

    def cross_validated(
        self, labelled: Head, allowed: NDArray[np.bool_], labels: Sequence[Example], seed: int
    ) -> Floats:
        """Each label's logits, from a fit that saw neither it nor a copy of it."""
        families = (label.family or comparison_key(label.text) for label in labels)
        folds = np.array([int(short_hash(seed, family), 16) % _FOLDS for family in families])
        logits = labelled.logits.copy()
        for rows in (folds == fold for fold in np.unique(folds)):
            if not rows.all():
                change = self.fit(labelled.rows(~rows), allowed[~rows])
                logits[rows] = labelled.rows(rows).changed(change)
        return logits


def _moments(features: Floats) -> NDArray[Any]:
    precise = features.astype(float)
    return precise.T @ precise / len(precise)
