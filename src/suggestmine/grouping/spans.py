"""From a tag score for each token to the spans of mentions.

The best path through four states (before any mention, at a start, inside, after) never opens a
mention in its middle, and always finds one: a finding must belong somewhere. Nor does it take two
starts in a row, which are doubt about where one mention begins: "The" would be a need of its own.
"""

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.weights import Floats

TAGS = OUTSIDE, START, INSIDE = range(3)
_BEFORE = 3
_TAG_OF_STATE = [OUTSIDE, START, INSIDE, OUTSIDE]
_NEVER, _TINY = -1e9, 1e-12
# [from, to]
_STEPS = np.array(
    [[0, 0, _NEVER, _NEVER], [0, _NEVER, 0, _NEVER], [0, 0, 0, _NEVER], [_NEVER, 0, _NEVER, 0]]
)


def best_spans(scores: Floats) -> list[list[tuple[int, int]]]:
    """For (texts, tokens, tags) of log probabilities: each text's (first token, end token)."""
    spans: list[list[tuple[int, int]]] = []
    for path in _best_paths(_given_a_mention(scores)[..., _TAG_OF_STATE]).tolist():
        spans.append([])
        for token, state in enumerate(path):
            if state in (START, INSIDE):
                spans[-1].append((token if state == START else spans[-1].pop()[0], token + 1))
    return spans


def _given_a_mention(scores: Floats) -> Floats:
    """Scaled so that a text's likeliest token is sure to be in one. Where the model doubts them
    all, the best path would otherwise take that token alone."""
    chances = np.exp(scores)
    within = chances[..., START:].sum(axis=-1, keepdims=True)
    peak = within.max(axis=1, keepdims=True) + _TINY
    return np.log(np.concatenate([peak - within, chances[..., START:]], axis=-1).clip(_TINY))


def _best_paths(scores: Floats) -> NDArray[np.intp]:
    texts, tokens, _ = scores.shape
    totals, origins = scores[:, 0] + _STEPS[_BEFORE], []
    for token in range(1, tokens):
        options = totals[:, :, None] + _STEPS
        origins.append(options.argmax(axis=1))
        totals = options.max(axis=1) + scores[:, token]
    path = [totals[:, :_BEFORE].argmax(axis=1)]
    for origin in reversed(origins):
        path.append(origin[np.arange(texts), path[-1]])
    return np.column_stack(path[::-1])
