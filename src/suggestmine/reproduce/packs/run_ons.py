"""Labelled sentences run together, as people write in a hurry, with one finding at most."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from suggestmine.suggestions.examples import Example

_JOINS = (" ", " ", " and ", " and ", ", ", ", and ", " but ")
_LONGEST_PART, _MOST_OTHERS = 90, 6
_WITHOUT_FINDING, _FINDING_LAST = 0.35, 0.5


def run_ons(examples: Sequence[Example], count: int, seed: int = 0) -> list[Example]:
    """Parts share a domain, and none needs a survey's question to be understood."""
    random = Random(seed)
    short = [
        example
        for example in examples
        if example.kind and len(example.text) <= _LONGEST_PART and not example.context
    ]
    others = defaultdict(list)
    for example in short:
        if example.kind == "none":
            others[example.domain].append(example)
    findings = [e for e in short if e.kind != "none" and e.domain in others]
    made = []
    for finding in random.choices(findings, k=count):
        parts = random.choices(others[finding.domain], k=random.randint(2, _MOST_OTHERS))
        main = parts[0] if random.random() < _WITHOUT_FINDING else finding
        place = -1 if random.random() < _FINDING_LAST else random.randrange(len(parts))
        parts[0], parts[place] = parts[place], main
        first, *rest = (part.text.rstrip(".!?") for part in parts)
        text = first + "".join(random.choice(_JOINS) + part for part in rest)
        made.append(Example(text, main.kinds, main.domain))
    return made
