"""How likely a pack finds some labels, under its own calibration.

Learning through the calibration keeps it true, so that no threshold has to be fitted again on a
few labels, which were never a fair sample.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.suggestions.calibration import sigmoid
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.kinds import REQUEST, TIP, problem_odds, suggestion_odds


def label_loss(
    rules: DecisionRules, logits: NDArray[Any], allowed: NDArray[np.bool_], prevalence: float | None
) -> tuple[float, NDArray[Any]]:
    """Minus the log probability that each row is of a kind that it allows, summed; and its
    gradient by the logits. Both arrays are (rows, kinds)."""
    asks = rules.suggestion.probability(suggestion_odds(logits), prevalence)
    request, raw_problem = (
        sigmoid(logits[:, REQUEST] - logits[:, TIP]),
        sigmoid(problem_odds(logits)),
    )
    problem = rules.problem.probability(problem_odds(logits)) if rules.problem else raw_problem
    shares = [
        (1 - asks) * (1 - problem),
        asks * request,
        asks * (1 - request),
        (1 - asks) * problem,
    ]
    fitting = np.maximum(np.column_stack(shares), 1e-300) * allowed
    total = fitting.sum(axis=1)
    is_none, is_request, is_tip, is_problem = fitting.T / total

    by_asking = rules.suggestion.slope * (asks - is_request - is_tip)
    by_request = (is_request + is_tip) * request - is_request
    by_problem = (is_none + is_problem) * problem - is_problem
    by_problem *= rules.problem.slope if rules.problem else 1
    gradient = [
        -by_asking * (1 - raw_problem) - by_problem,
        by_asking * request + by_request,
        by_asking * (1 - request) - by_request,
        -by_asking * raw_problem + by_problem,
    ]
    return float(-np.log(total).sum()), np.column_stack(gradient)
