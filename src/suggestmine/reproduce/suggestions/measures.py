"""Figures from cached scores, with a bootstrap over test rows and seeds.

A figure is an array: its value, then its value in each resample. Every row of the tables shares
the same resamples of the test sets, so a paired difference is a subtraction.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.metrics import Estimate, Ranking
from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.suggestions.cell_store import NO_DOMAIN, Answers
from suggestmine.reproduce.suggestions.published import TEST_SIZES

Figure = NDArray[Any]
_RESAMPLES = 1000


def estimate(figure: Figure) -> Estimate:
    low, high = np.percentile(figure[1:], [2.5, 97.5])
    return Estimate(float(figure[0]), float(low), float(high))


class Measurer:
    def __init__(self, truth: Mapping[str, Sequence[bool]]) -> None:
        random = np.random.default_rng(0)
        self._truth = {name: np.array(labels) for name, labels in truth.items()}
        self._counts = {name: _resamples(len(labels), random) for name, labels in truth.items()}

    def figures(self, seeds: Sequence[Mapping[str, Answers]], salt: int = 0) -> dict[str, Figure]:
        """Means over the seeds, each of which answers the same test sets.

        Names are `<rule>_<average>`. The rule is `own` (the model's decision), `calibrated`, or
        either with `_paper` (others reweighted to the paper's ratios). `f1` is the suggestion
        class's; `weighted` and `macro` average two classes for one test set and five for several.
        """
        shares = _resamples(len(seeds), np.random.default_rng(salt)).T / len(seeds)
        each = [self._of_one_seed(answers) for answers in seeds]
        return {name: (np.array([own[name] for own in each]) * shares).sum(0) for name in each[0]}

    def _of_one_seed(self, answers: Mapping[str, Answers]) -> dict[str, Figure]:
        def joined(parts: Any) -> NDArray[Any]:
            return np.concatenate(list(parts), axis=-1)

        truth = joined(self._truth[name] for name in answers)
        counts = joined(self._counts[name] for name in answers)
        odds = joined(own.odds for own in answers.values())
        sizes = [len(own.odds) for own in answers.values()]
        real_class = said_class = np.ones(len(truth), int)
        if len(answers) > 1:
            real_class = np.repeat([DOMAINS.index(name) + 1 for name in answers], sizes)
            digits = "".join(own.domains for own in answers.values())
            said_class = np.array(
                [int(d) + 1 for d in digits.replace(NO_DOMAIN, str(len(DOMAINS)))]
            )

        cuts = np.repeat([own.cut for own in answers.values()], sizes)
        rules = {"own": (odds > 0, counts), "calibrated": (odds >= cuts, counts)}
        if set(answers) <= set(DOMAINS):
            reweighted = counts * joined(map(self._paper_weights, answers))
            cuts = np.repeat([own.paper_cut or 0 for own in answers.values()], sizes)
            rules["own_paper"] = (odds > 0, reweighted)
            rules["calibrated_paper"] = (odds >= cuts, reweighted)

        ranking = Ranking(truth, odds)
        figures = {"average_precision": np.array([ranking.average_precision(c) for c in counts])}
        for rule, (said, weights) in rules.items():
            figures[f"{rule}_f1"] = _class_f1(truth * 1, said * 1, weights)[0][:, -1]
            f1, support = _class_f1(truth * real_class, said * said_class, weights)
            figures[f"{rule}_macro"] = f1.mean(axis=1)
            figures[f"{rule}_weighted"] = (f1 * support).sum(axis=1) / support.sum(axis=1)
        return figures

    def _paper_weights(self, domain: str) -> NDArray[Any]:
        truth, (suggestions, others) = self._truth[domain], TEST_SIZES[domain]
        return np.where(truth, suggestions / truth.sum(), others / (~truth).sum())


def _resamples(rows: int, random: np.random.Generator) -> NDArray[np.float64]:
    """(1 + resamples, rows): how often each row is drawn. First comes the sample itself."""
    drawn = random.multinomial(rows, np.full(rows, 1 / rows), _RESAMPLES)
    return np.vstack([np.ones(rows), drawn])


def _class_f1(
    real: NDArray[Any], said: NDArray[Any], weights: NDArray[Any]
) -> tuple[Figure, Figure]:
    """F1 and support, (1 + resamples, classes), of the classes that really occur."""
    classes = np.unique(real)
    is_real, is_said = real[:, None] == classes, said[:, None] == classes
    hits, support, called = (weights @ marks for marks in (is_real & is_said, is_real, is_said))
    return 2 * hits / np.maximum(support + called, 1e-12), support
