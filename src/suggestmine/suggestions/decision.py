"""What a suggestion pack's manifest holds: its labels, and how to decide among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.suggestions.calibration import Calibration
from suggestmine.suggestions.kinds import (
    KINDS,
    OTHER_DOMAIN,
    REQUEST,
    TIP,
    problem_odds,
    suggestion_odds,
)

_MIN_DOMAIN_PROBABILITY = 0.4
_STUDENT_LENIENCY = 2
_NEAR_MISS_ODDS = 1.0  # how far under its threshold a sentence may be, in log odds


@dataclass(frozen=True)
class Verdicts:
    """For each sentence: its suggestion score, and what it is if it is a finding."""

    score: NDArray[Any]
    problem_score: NDArray[Any]
    is_suggestion: NDArray[np.bool_]
    is_problem: NDArray[np.bool_]
    kinds: list[str | None]
    doubt: NDArray[Any]  # 1 at a threshold, falling towards 0 away from it

    @property
    def found(self) -> NDArray[np.bool_]:
        return self.is_suggestion | self.is_problem

    @property
    def finding_score(self) -> NDArray[Any]:
        return np.where(self.is_problem, self.problem_score, self.score)


@dataclass(frozen=True)
class DecisionRules:
    kinds: list[str]  # those that the pack can name; empty if it only knows suggestion or not
    domains: list[str]
    languages: list[str]  # empty: any
    reads_context: bool
    suggestion: Calibration
    problem: Calibration | None
    # For each early head, the `certainty` at which a sentence stops there.
    exit_margins: list[float | None]
    # For each domain, what to add to the log odds of a suggestion; empty for nothing.
    domain_shifts: list[float] = field(default_factory=list)
    student_margin: float | None = None  # the `student_certainty` at which its answer stands

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "DecisionRules":
        problem, student_margin = settings["problem"], settings.get("student_margin")
        rules = cls(
            kinds=[KINDS[KINDS.index(kind)] for kind in settings["kinds"]],
            domains=[str(domain) for domain in settings["domains"]],
            languages=[str(language) for language in settings["languages"]],
            reads_context=bool(settings["reads_context"]),
            suggestion=Calibration(**settings["suggestion"]),
            problem=Calibration(**problem) if problem else None,
            exit_margins=[None if m is None else float(m) for m in settings["exit_margins"]],
            domain_shifts=[float(shift) for shift in settings.get("domain_shifts", ())],
            student_margin=None if student_margin is None else float(student_margin),
        )
        rules.finding_margin(np.zeros((1, len(KINDS))))  # fail on bad numbers now, not mid-run
        return rules

    def shifted(self, logits: NDArray[Any]) -> NDArray[Any]:
        """A head's output, corrected for how rare suggestions were in each domain's data."""
        logits = logits.copy()
        if self.domain_shifts:
            logits[:, [REQUEST, TIP]] += (domain_shares(logits) @ self.domain_shifts)[:, None]
        return logits

    def finding_margin(self, logits: NDArray[Any]) -> NDArray[Any]:
        """Above zero for a finding of any kind, at the pack's own thresholds."""
        margin = self.suggestion.margin(suggestion_odds(logits))
        if self.problem:
            margin = np.maximum(margin, self.problem.margin(problem_odds(logits)))
        return margin

    def may_be_finding(self, logits: NDArray[Any]) -> NDArray[np.bool_]:
        """A finding or a near miss, at the pack's own thresholds."""
        return self.finding_margin(logits) > -_NEAR_MISS_ODDS

    def certainty(self, logits: NDArray[Any]) -> NDArray[Any]:
        """How far the verdict is from being another one, in log odds."""
        margin = self.suggestion.margin(suggestion_odds(logits))
        certainty = np.abs(margin)
        if {"request", "tip"} <= set(self.kinds):
            which = np.abs(logits[:, REQUEST] - logits[:, TIP])
            certainty = np.where(margin > 0, np.minimum(certainty, which), certainty)
        if self.problem:
            whether = np.abs(self.problem.margin(problem_odds(logits)))
            certainty = np.where(margin > 0, certainty, np.minimum(certainty, whether))
        return certainty

    def student_certainty(self, logits: NDArray[Any]) -> NDArray[Any]:
        """A student's costly mistake is to miss a suggestion; its other verdicts need less."""
        margin = self.suggestion.margin(suggestion_odds(logits))
        lenient = _STUDENT_LENIENCY * self.certainty(logits)
        return np.where(margin > 0, lenient, np.minimum(lenient, -margin))

    def judge(
        self, logits: NDArray[Any], prevalence: float | None = None, threshold: float | None = None
    ) -> Verdicts:
        """`threshold` replaces the pack's own for suggestions and problems alike."""
        score = self.suggestion.probability(suggestion_odds(logits), prevalence)
        cut = threshold or self.suggestion.threshold(prevalence)
        is_suggestion, doubt = score >= cut, _doubt(score, cut)
        problem_score, is_problem = np.zeros(len(logits)), np.zeros(len(logits), bool)
        if self.problem:
            problem_score = self.problem.probability(problem_odds(logits))
            cut = threshold or self.problem.threshold()
            is_problem = ~is_suggestion & (problem_score >= cut)
            doubt = np.maximum(doubt, _doubt(problem_score, cut) * ~is_suggestion)
        named = [kind for kind in (REQUEST, TIP) if KINDS[kind] in self.kinds]
        kinds: list[str | None] = ["problem" if found else None for found in is_problem]
        for row in np.flatnonzero(is_suggestion) if named else ():
            kinds[row] = KINDS[named[logits[row, named].argmax()]]
        return Verdicts(score, problem_score, is_suggestion, is_problem, kinds, doubt)

    def near_misses(self, logits: NDArray[Any], verdicts: Verdicts) -> list[str | None]:
        """For each sentence that is almost a request or a problem, which; else None."""
        if not self.problem:
            return [None] * len(logits)
        asking = self.suggestion.margin(suggestion_odds(logits))
        stating = self.problem.margin(problem_odds(logits))
        is_near = ~verdicts.found & (np.maximum(asking, stating) > -_NEAR_MISS_ODDS)
        is_near &= (stating >= asking) | (logits[:, REQUEST] > logits[:, TIP])
        kinds = np.where(stating >= asking, "problem", "request").tolist()
        return [kind if near else None for kind, near in zip(kinds, is_near, strict=True)]

    def sentence_domains(self, logits: NDArray[Any], counts: Sequence[int]) -> list[str]:
        """Each sentence's, for texts with these counts of sentences. The rest of its text has
        half the say, since "more sockets" could be about anything."""
        if not self.domains or not len(logits):
            return [OTHER_DOMAIN] * len(logits)
        own, sizes = domain_shares(logits), np.array([count for count in counts if count])
        of_texts = np.add.reduceat(own, np.cumsum(sizes) - sizes) / sizes[:, None]
        shares = (own + np.repeat(of_texts, sizes, axis=0)) / 2
        is_clear = shares.max(axis=1) >= _MIN_DOMAIN_PROBABILITY
        return np.where(is_clear, np.array(self.domains)[shares.argmax(1)], OTHER_DOMAIN).tolist()


def domain_shares(logits: NDArray[Any]) -> NDArray[Any]:
    values = logits[:, len(KINDS) :]
    shares = np.exp(values - values.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


def _doubt(scores: NDArray[Any], threshold: float) -> NDArray[Any]:
    return np.minimum(scores / threshold, (1 - scores) / (1 - threshold))
