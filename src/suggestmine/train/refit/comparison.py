"""How a refitted pack compares with the one that it came from, and whether to use it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_CHANCE = 0.1  # the most that luck may be expected to explain a gain
_LEAST_CONFIRMED, _ONE_CONFIRMED_IN = 5, 5


def left_out(foreign_labels: int) -> str:
    return f"Left out: {foreign_labels:,} labelled in a language that this pack doesn't read."


@dataclass(frozen=True)
class Tally:
    """Each answer that was checked came from a fit that had not seen it."""

    checked: int
    wrong_before: int
    fixed: int
    broken: int

    @classmethod
    def of(cls, was_right: NDArray[Any], is_right: NDArray[Any]) -> "Tally":
        counts = (~was_right, ~was_right & is_right, was_right & ~is_right)
        return cls(len(was_right), *(int(np.count_nonzero(rows)) for rows in counts))

    @property
    def wrong_after(self) -> int:
        return self.wrong_before - self.fixed + self.broken

    @property
    def is_one_sided(self) -> bool:
        """Corrections alone would flatter a pack that finds nothing, or everything."""
        confirmed = self.checked - self.wrong_before
        return confirmed < max(_LEAST_CONFIRMED, self.checked // _ONE_CONFIRMED_IN)

    @property
    def is_better(self) -> bool:
        """By a sign test."""
        from scipy.special import bdtr

        by_luck = bdtr(self.broken, self.fixed + self.broken, 0.5)
        return bool(by_luck <= _CHANCE) and not self.is_one_sided


@dataclass(frozen=True)
class KindChange:
    """Each pair is (before, after)."""

    labelled: int
    missed: tuple[int, int]
    wrongly_found: tuple[int, int]
    findings: tuple[int, int] | None  # among a workspace's unjudged sentences, from a sample


@dataclass(frozen=True)
class Comparison:
    kinds: dict[str, KindChange]
    labels: Tally | None
    groups: Tally | None
    foreign_labels: int = 0

    @property
    def is_better(self) -> bool:
        return any(tally and tally.is_better for tally in (self.labels, self.groups))

    def keeps(self, tally: Tally | None) -> bool:
        """What didn't help is left out of a pack that is otherwise worth using."""
        return tally is not None and (tally.is_better or not self.is_better)

    def conclusions(self) -> list[str]:
        """In the user's words."""
        lines = []
        for tally, subject, noun in (
            (self.labels, "Kinds", "labelled sentences"),
            (self.groups, "Groups", "mentions"),
        ):
            if tally:
                lines.append(
                    f"{subject}: of {tally.checked:,} {noun}, {tally.wrong_before:,} differed from "
                    f"yours before and {tally.wrong_after:,} do now ({tally.fixed:,} fixed, "
                    f"{tally.broken:,} broken). {self._verdict(tally)}"
                )
        return lines + [left_out(self.foreign_labels)] * bool(self.foreign_labels)

    def _verdict(self, tally: Tally) -> str:
        if tally.is_better:
            return "That is better."
        if tally is self.labels and tally.is_one_sided:
            said = (
                "Too few of your labels agree with the old pack to show what the new one breaks; "
                "label some in the review queue."
            )
        else:
            said = f"That is {'no' if tally.fixed <= tally.broken else 'not clearly'} better."
        return said + " This part stays as it was." * (not self.keeps(tally))

    def as_markdown(self) -> str:
        lines = []
        if self.kinds:
            has_findings = any(change.findings for change in self.kinds.values())
            header = ["Kind", "You labelled", "Missed", "Wrongly found"]
            header += ["Findings, about"] * has_findings
            lines = [f"| {' | '.join(header)} |", "|---" * len(header) + "|"]
        for kind, change in self.kinds.items():
            pairs = filter(None, (change.missed, change.wrongly_found, change.findings))
            cells = (f"{before:,} → {after:,}" for before, after in pairs)
            lines.append(f"| {kind} | {change.labelled:,} | {' | '.join(cells)} |")
        return "\n\n".join(filter(None, ["\n".join(lines), *self.conclusions()]))
