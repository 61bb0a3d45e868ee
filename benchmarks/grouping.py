"""Time and memory of grouping many mentions, after embedding.

The vectors are made up: topics, needs within them of very unequal popularity, and noise.
"""

import sys
import time

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.grouping.assignment import Candidate, assign_groups
from suggestmine.grouping.needs_model import NeedsModel


def measure(count: int) -> str:
    random = np.random.default_rng(0)
    distinct, width = count // 10, 384
    topics = random.standard_normal((200, width), np.float32)
    centres = 0.6 * topics[random.integers(200, size=distinct)]
    centres += random.standard_normal((distinct, width), np.float32)
    popularity = 1 / np.arange(5, distinct + 5)
    truth = random.choice(distinct, count, p=popularity / popularity.sum())
    vectors = np.empty((count, width), np.float32)
    for rows in np.array_split(np.arange(count), 50):
        noise = random.standard_normal((len(rows), width), np.float32)
        vectors[rows] = unit_rows(centres[truth[rows]] + 0.8 * noise)
    candidates = [Candidate(str(n)) for n in range(count)]
    start = time.perf_counter()
    groups = assign_groups(candidates, vectors, NeedsModel().closeness)
    seconds = time.perf_counter() - start

    from sklearn.metrics import adjusted_rand_score

    agreement = adjusted_rand_score(truth, groups)
    return f"{seconds:.0f} s, adjusted Rand index {agreement:.3f} against the planted groups"


if __name__ == "__main__":
    print(measure(int(sys.argv[1])))
