"""Whether a count is too high to be chance. SciPy has this, but takes a second to import.

`static/significance.js` is the same, for the page.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, lgamma

FALSE_DISCOVERY_RATE = 0.05
MIN_PEOPLE = 4  # a claim about fewer is an anecdote, whatever its p-value
MIN_RATIO = 1.5  # in a large export, even a trivial difference is significant


@dataclass(frozen=True, slots=True)
class Comparison:
    """How many people say a thing inside some set of people, and how many outside it."""

    inside: int
    inside_total: int
    outside: int
    outside_total: int

    @property
    def mirrored(self) -> "Comparison":
        """Too many outside is too few inside."""
        return Comparison(self.outside, self.outside_total, self.inside, self.inside_total)

    @property
    def is_large(self) -> bool:
        return (
            self.inside >= MIN_PEOPLE
            and self.outside_total > 0
            and self.inside * self.outside_total >= MIN_RATIO * self.outside * self.inside_total
        )

    @property
    def p_value(self) -> float:
        """Fisher's exact test, one-sided: the chance of so many inside, or more."""
        sayers = self.inside + self.outside
        everyone = _log_choose(self.inside_total + self.outside_total, sayers)
        return sum(
            exp(
                _log_choose(self.inside_total, inside)
                + _log_choose(self.outside_total, sayers - inside)
                - everyone
            )
            for inside in range(self.inside, min(sayers, self.inside_total) + 1)
        )


def supported(comparisons: Sequence[Comparison], tests: int) -> list[int]:
    """The indices of those that pass Benjamini and Hochberg's procedure, surest first.

    `tests` counts every comparison that could have been made, not only the promising ones given.
    """
    ranked = sorted((c.p_value, index) for index, c in enumerate(comparisons) if c.is_large)
    passing = (
        rank for rank, (p, _) in enumerate(ranked, 1) if p * tests <= FALSE_DISCOVERY_RATE * rank
    )
    return [index for _, index in ranked[: max(passing, default=0)]]


def _log_choose(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
