"""Linear scorers over dense features and n-grams, and fitting them by logistic regression."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.acts.hmm import Ints, Logs, log_sum_exp
from suggestmine.acts.ngrams import Rows
from suggestmine.encoder.weights import Floats

MAX_STEPS = 80


@dataclass(frozen=True)
class Design:
    """The feature matrix of N posts or sentences."""

    dense: Floats
    sparse: Rows
    sparse_width: int
    # Two ranges of the dense features that describe a post independently of each other.
    outline: slice = field(default_factory=lambda: slice(None))
    vectors: slice = field(default_factory=lambda: slice(0))


@dataclass(frozen=True)
class Linear:
    dense: Floats  # (dense features, outputs)
    sparse: Floats  # (n-grams, outputs)
    bias: Floats

    def scores(self, design: Design) -> Logs:
        return design.dense @ self.dense + design.sparse.times(self.sparse) + self.bias

    def __add__(self, other: "Linear") -> "Linear":
        return Linear(self.dense + other.dense, self.sparse + other.sparse, self.bias + other.bias)


def fit_logistic(
    design: Design,
    targets: Logs,
    weights: Logs,
    *,
    penalty: float,
    exclusive: bool = True,
    rivals: Ints | None = None,
    start_from: Linear | None = None,
    steps: int = MAX_STEPS,
) -> Linear:
    """Minimise the weighted cross-entropy plus `penalty` / 2 times the squared coefficients.

    `targets` (N, outputs) are probabilities: over the outputs if they are `exclusive`, else of
    each one. With `rivals` there is one output, and they are over the rows that share a number.
    With `start_from`, only the change from it is penalised.

    Scikit-learn takes neither soft targets nor a dense block beside a sparse one.
    """
    from scipy.optimize import minimize

    rows, outputs = np.flatnonzero(weights), targets.shape[1]
    goal, mass = targets[rows].astype(np.float32), weights[rows].astype(np.float32)
    sparse = design.sparse.to_scipy(design.sparse_width)[rows]
    used = np.flatnonzero(sparse.getnnz(axis=0))
    sparse, dense = sparse[:, used], design.dense[rows]
    centre = dense.mean(axis=0)
    dense -= centre
    # Steps scaled by each feature's curvature reach the same optimum in far fewer of them.
    spread = np.concatenate([[mass.sum()], mass @ dense**2, sparse.power(2).T @ mass])
    scale = (1 / np.sqrt(0.1 * spread + penalty)).astype(np.float32)[:, None]
    split = 1 + dense.shape[1]
    offset = start_from.scores(design)[rows].astype(np.float32) if start_from else 0

    def log_totals(scores: Logs) -> Logs:
        if rivals is not None:
            return np.log(
                np.bincount(rivals[rows], np.exp(scores[:, 0], dtype=float))[rivals[rows], None]
            ).astype(np.float32)
        return log_sum_exp(scores, 1)[:, None] if exclusive else np.logaddexp(0, scores)

    def objective(flat: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        fit = flat.reshape(-1, outputs).astype(np.float32) * scale
        scores = offset + fit[0] + dense @ fit[1:split] + sparse @ fit[split:]
        totals = log_totals(scores)
        shares = totals if rivals is None else totals * goal  # a group's total counts once
        loss = mass.astype(float) @ (shares.sum(axis=1) - (goal * scores).sum(axis=1))
        error = (np.exp(scores - totals) - goal) * mass[:, None]
        gradient = np.concatenate([error.sum(axis=0)[None], dense.T @ error, sparse.T @ error])
        gradient = (gradient + penalty * fit) * scale
        return loss + penalty / 2 * np.sum(fit**2, dtype=float), gradient.ravel().astype(float)

    start = np.zeros(len(scale) * outputs)
    search = {"maxiter": steps, "maxcor": 5, "ftol": 1e-4}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options=search)
    fit = found.x.reshape(-1, outputs).astype(np.float32) * scale
    by_column = np.zeros((design.sparse_width, outputs), np.float32)
    by_column[used] = fit[split:]
    fitted = Linear(fit[1:split], by_column, fit[0] - centre @ fit[1:split])
    return start_from + fitted if start_from else fitted
