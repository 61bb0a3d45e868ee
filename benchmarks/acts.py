"""Time to train a dialogue-act model on Qatar Living, and how it grows.

Run: python benchmarks/acts.py DATA
"""

import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from suggestmine.acts import train_acts
from suggestmine.acts.labels import without_labels
from suggestmine.records import Thread
from suggestmine.reproduce.acts.corpora import qatar_living

TRAINING_LIMIT_SECONDS = 60
GROWTH_LIMIT = 12  # times the time, for ten times the posts


@dataclass(frozen=True)
class ActsTimes:
    """In processor seconds, so that other work on the machine counts for little."""

    posts: int
    training_seconds: float  # hmm, with every thread labelled
    tenth_posts: int
    tenth_seconds: float
    em_seconds: float  # hmm, with a tenth of the threads labelled

    @property
    def growth(self) -> float:
        """The cost of ten times the posts."""
        return 10 * (self.training_seconds / self.posts) / (self.tenth_seconds / self.tenth_posts)

    @property
    def within_limits(self) -> bool:
        slowest = max(self.training_seconds, self.em_seconds)
        return slowest < TRAINING_LIMIT_SECONDS and self.growth <= GROWTH_LIMIT

    def describe(self) -> str:
        """The benchmark's output."""
        return (
            f"hmm on {self.posts:,} posts: {self.training_seconds:.1f} CPU s, or "
            f"{self.em_seconds:.1f} with a tenth labelled (limit {TRAINING_LIMIT_SECONDS})\n"
            f"ten times the posts: {self.growth:.1f} times the time (limit {GROWTH_LIMIT})"
        )


def measure_acts(data: Path) -> ActsTimes:
    """`data` holds `threads/qatar_living.jsonl`."""
    threads = qatar_living(data).train
    tenth = threads[::10]
    partly = [t if n % 10 == 0 else without_labels(t) for n, t in enumerate(threads)]
    _train(threads[:10])  # pays for the imports
    return ActsTimes(_posts(threads), _train(threads), _posts(tenth), _train(tenth), _train(partly))


def _train(threads: list[Thread]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        train_acts(threads, Path(folder) / "pack", method="hmm")
        return time.process_time() - started


def _posts(threads: list[Thread]) -> int:
    return sum(len(thread.posts) for thread in threads)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    times = measure_acts(Path(sys.argv[1]))
    print(times.describe())
    sys.exit(not times.within_limits)
