"""The data of one cell: split first, then cleaned of leaks, and only then balanced."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from suggestmine.reproduce import datasets
from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.suggestions.balancing import balanced
from suggestmine.reproduce.suggestions.plan import POOLED, Recipe
from suggestmine.reproduce.suggestions.preprocessing import preprocess
from suggestmine.suggestions.examples import Example, without
from suggestmine.text.normalise import short_hash
from suggestmine.train.splitting import split

SEMEVAL_SETS = ("semeval-a", "semeval-b")
# For each domain and class: the quick subset's rows, and their greatest length.
_QUICK_SUGGESTIONS, _QUICK_OTHERS, _QUICK_TEST, _QUICK_CHARACTERS = 12, 26, 4, 80


@dataclass(frozen=True)
class Task:
    """What a model may learn from. It never holds a test text."""

    training: Sequence[Example]
    validation: Sequence[Example]
    seed: int
    quick: bool

    @property
    def domains(self) -> list[str]:
        return [name for name in DOMAINS if any(e.domain == name for e in self.training)]

    def epochs(self, full: int) -> int:
        return 1 if self.quick else full


class Corpus:
    def __init__(self, data: Path, quick: bool) -> None:
        self.quick = quick
        self.odsm = datasets.odsm_training(data)
        self.semeval = datasets.semeval_training(data)
        odsm_test = datasets.odsm_test(data)
        self.tests = {name: [e for e in odsm_test if e.domain == name] for name in DOMAINS}
        self.tests |= {name: datasets.semeval_test(data, name[-1].upper()) for name in SEMEVAL_SETS}
        self.test_texts = [example.text for rows in self.tests.values() for example in rows]
        if quick:
            self.odsm = sample(self.odsm)
            self.semeval = sample(self.semeval)
            self.tests = {k: sample(v, _QUICK_TEST, _QUICK_TEST) for k, v in self.tests.items()}
            self.test_texts = [example.text for rows in self.tests.values() for example in rows]
        self._splits: dict[tuple[int, bool], tuple[list[Example], list[Example]]] = {}

    def split(self, seed: int, leaks: bool = False) -> tuple[list[Example], list[Example]]:
        """ODSM's training files as (training, validation), the same for every row."""
        if (seed, leaks) not in self._splits:
            training, validation = split(without(self.odsm, self.test_texts), None, seed)
            if leaks:
                training = without(self.odsm, (example.text for example in validation))
            self._splits[seed, leaks] = training, validation
        return self._splits[seed, leaks]

    def task(self, recipe: Recipe, column: str, seed: int) -> Task:
        def prepared(examples: list[Example]) -> list[Example]:
            return [
                replace(example, text=preprocess(example.text, recipe.steps))
                for example in examples
                if column == POOLED or (example.domain == column) != recipe.transfer
            ]

        training, validation = self.split(seed, recipe.leaks)
        if recipe.sampled and not self.quick:
            training, validation = _fifth(training), _fifth(validation)
        training, validation = prepared(training), prepared(validation)
        # Preprocessing and oversampling can each turn a training text into a held-out one.
        held_out = [example.text for example in validation]
        if not recipe.leaks:
            held_out += [preprocess(text, recipe.steps) for text in self.test_texts]
        training = balanced(without(training, held_out), recipe.balance, seed)
        return Task(without(training, held_out), validation, seed, self.quick)


def _fifth(examples: list[Example]) -> list[Example]:
    """Of each domain and class."""
    return sorted(examples, key=lambda e: (str(e.domain), e.suggestion, short_hash(e.text)))[::5]


def sample(
    examples: list[Example], suggestions: int = _QUICK_SUGGESTIONS, others: int = _QUICK_OTHERS
) -> list[Example]:
    strata: dict[tuple[str | None, bool], list[Example]] = defaultdict(list)
    for example in sorted(examples, key=lambda example: short_hash(example.text)):
        if len(example.text) <= _QUICK_CHARACTERS:
            strata[example.domain, example.suggestion].append(example)
    return [e for (_, yes), rows in strata.items() for e in rows[: suggestions if yes else others]]
