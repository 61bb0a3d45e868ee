"""Hold out validation data, and weigh what is left."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from suggestmine.errors import InputError
from suggestmine.suggestions.examples import Example, without
from suggestmine.text.normalise import comparison_key, short_hash

MIN_EXAMPLES_PER_CLASS = 8
_OTHERS_PER_SUGGESTION, _MAX_WEIGHT = 2, 8


def check_trainable(examples: Sequence[Example]) -> None:
    distinct = Counter(yes for yes, _ in {(e.suggestion, comparison_key(e.text)) for e in examples})
    if len(distinct) < 2:
        raise InputError(
            f"the data has one class only: {'every' if distinct[True] else 'no'} row is a "
            "suggestion. Add rows of the other class."
        )
    if min(distinct.values()) < MIN_EXAMPLES_PER_CLASS:
        raise InputError(
            f"too few examples: {distinct[True]} different suggestions and {distinct[False]} "
            f"others. Label at least {MIN_EXAMPLES_PER_CLASS} of each; 200 rows is a good start."
        )


def split(
    examples: Sequence[Example], share: float | None = None, seed: int = 0
) -> tuple[list[Example], list[Example]]:
    """(training, validation), stratified by class and domain. No text is on both sides."""
    share = share or min(0.25, max(0.1, 300 / len(examples)))
    families: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        families[example.family or comparison_key(example.text)].append(example)

    def stratum(key: str) -> tuple[bool, str, str]:
        members = families[key]
        return any(e.suggestion for e in members), members[0].domain or "", short_hash(seed, key)

    training: list[Example] = []
    validation: list[Example] = []
    # Every nth family of the sorted list gives each stratum its share, however small it is.
    for index, key in enumerate(sorted(families, key=stratum)):
        held_out = int((index + 1) * share) > int(index * share)
        (validation if held_out else training).extend(families[key])
    training = without(training, (example.text for example in validation))
    if any(len({e.suggestion for e in side}) < 2 for side in (training, validation)):
        raise InputError(
            "too few examples to hold out both classes. Label more, or change --validation-share."
        )
    return training, validation


def balance_domains(examples: Sequence[Example]) -> list[Example]:
    """Weigh suggestions up to one in three within each domain, so that the model can't score
    a sentence by how rare suggestions are on its topic."""
    totals: dict[tuple[str | None, bool], float] = defaultdict(float)
    for example in examples:
        totals[example.domain, example.suggestion] += example.weight

    def factor(domain: str | None) -> float:
        wanted = totals[domain, False] / _OTHERS_PER_SUGGESTION / totals[domain, True]
        return min(max(wanted, 1.0), _MAX_WEIGHT)

    return [replace(e, weight=e.weight * factor(e.domain)) if e.suggestion else e for e in examples]
