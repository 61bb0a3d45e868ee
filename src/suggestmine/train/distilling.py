"""Give a pack a student, which answers the clear sentences before the encoder runs."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from suggestmine.encoder.locating import locate
from suggestmine.encoder.packs import write_pack
from suggestmine.encoder.runtime import Feed, RunOptions, feed_of
from suggestmine.encoder.weights import Floats, read_weights
from suggestmine.metrics import Ranking, prevalence_weights
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.classifier import TASK, Classifier
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import KINDS
from suggestmine.train.copying import (
    BATCH_TOKENS,
    Answered,
    answer,
    answered,
    batches_of,
    divergence,
    feeds_of,
    teach,
    with_student,
)
from suggestmine.train.student import Student
from suggestmine.train.variants import Variants, misspelt

_EPOCHS, _ONE_DOUBTED_IN = (2, 1, 3), 3  # in each round
_RATE, _TEMPERATURE, _DOMAIN_WEIGHT = 2.5e-3, 2.0, 0.2
_TYPO_RATE, _TYPO_SHARE, _CHARS_OF_A_WINDOW = 5e-4, 0.25, 200
_MARGINS = np.arange(5.0, 0.2, -0.5).tolist()
# What the student and the early exits may cost together, in each figure on validation data. That
# is of the student's own sources, and on other text it costs more.
_COST = 0.01


def add_student(
    folder: Path,
    variants: Variants,
    per_round: int,
    validation: Sequence[Example],
    progress: Progress = QUIET,
) -> None:
    """The student learns the pack's answers to the real sentences, and in each later round also
    to those that it doubts most of `per_round` variants."""
    teacher = Classifier(folder, RunOptions(thorough=True))
    windower, outputs = teacher.runtime.windower, len(KINDS) + len(teacher.rules.domains)
    torch.manual_seed(0)
    student = Student(read_weights(locate(teacher.encoder)), outputs)
    lessons: list[Answered] = []
    for number, epochs in enumerate(_EPOCHS):
        if number:
            drawn = variants.draw(per_round, number)
            offered = feeds_of(drawn, windower, _ONE_DOUBTED_IN * BATCH_TOKENS)
            feeds = [_doubted(feed, answer(student, feed), teacher.rules) for feed in offered]
        else:
            feeds = list(feeds_of(variants.real(), windower, BATCH_TOKENS))
        lessons += answered(feeds, teacher.read_feed, progress)
        teach(student, lessons, _loss, epochs, _RATE, teacher.pack, progress)
    _teach_typos(student, teacher, variants, per_round // _ONE_DOUBTED_IN, progress)
    learnt = {name: tensor.half().numpy() for name, tensor in student.state_dict().items()}
    _install(teacher, with_student(teacher.pack, learnt), validation)


def _teach_typos(
    student: Student, teacher: Classifier, variants: Variants, count: int, progress: Progress
) -> None:
    """Typos mislead the encoder. The student learns to answer as it does without them."""
    random, windower = Random(0), teacher.runtime.windower
    texts = [*variants.real(), *variants.draw(count)]
    texts = [(text, asked) for text, asked in texts if len(text) <= _CHARS_OF_A_WINDOW]
    typed = [(misspelt(text, random, _TYPO_SHARE), asked) for text, asked in texts]
    answers, lessons = np.zeros((len(texts), student.out.out_features), np.float32), []
    for own in (texts, typed):
        for batch in batches_of(own, windower, BATCH_TOKENS):
            feed, rows = feed_of(batch), [window.owner for window in batch]
            if own is texts:
                answers[rows] = answer(student, feed)
            lessons.append(Answered(feed, answers[rows]))
    teach(student, lessons, _loss, 1, _TYPO_RATE, teacher.pack, progress)


def _doubted(feed: Feed, logits: Floats, rules: DecisionRules) -> Feed:
    rows = np.argsort(rules.student_certainty(logits))[: 1 + len(logits) // _ONE_DOUBTED_IN]
    return {name: values[rows] for name, values in feed.items()}


def _loss(ours: Tensor, theirs: Tensor) -> Tensor:
    of_kinds, of_domains = (
        divergence(ours[:, own] / _TEMPERATURE, theirs[:, own] / _TEMPERATURE)
        for own in (slice(len(KINDS)), slice(len(KINDS), None))
    )
    return of_kinds + _DOMAIN_WEIGHT * of_domains


def _install(
    teacher: Classifier, weights: Mapping[str, NDArray[Any]], validation: Sequence[Example]
) -> None:
    card = (teacher.pack.folder / "README.md").read_text(encoding="utf-8")
    write = partial(write_pack, task=TASK, encoder=teacher.encoder, weights=weights, card=card)
    asked = [example.text for example in validation], [example.context for example in validation]
    # The student is better than the shallow heads, so what it doubts has to go past them.
    margins = teacher.rules.exit_margins
    deep = [None if 2 * n < len(margins) else margin for n, margin in enumerate(margins)]
    rules = replace(teacher.rules, exit_margins=deep)

    def logits_at(margin: float | None) -> Floats:
        with TemporaryDirectory() as trial:
            write(Path(trial, "pack"), settings=asdict(replace(rules, student_margin=margin)))
            return Classifier(Path(trial, "pack")).logits(*asked)

    full = teacher.logits(*asked)
    margin = _lowest_margin(rules, validation, full, logits_at(0.0), logits_at(None))
    write(teacher.pack.folder, settings=asdict(replace(rules, student_margin=margin)))


def _lowest_margin(
    rules: DecisionRules,
    examples: Sequence[Example],
    full: Floats,
    student: Floats,
    fallback: Floats,
) -> float | None:
    """`fallback` holds the logits that a sentence gets if the student passes it on."""

    def is_affordable(margin: float) -> bool:
        stops = rules.student_certainty(student) >= margin
        fast = _figures(rules, examples, np.where(stops[:, None], student, fallback))
        return bool(np.all(_figures(rules, examples, full) - fast <= _COST))

    # From the top down, so that a lucky dip in the cost is not taken for safety.
    return min(takewhile(is_affordable, _MARGINS), default=None)


def _figures(rules: DecisionRules, examples: Sequence[Example], logits: Floats) -> NDArray[Any]:
    """Average precision at even odds, and F1 of suggestions and of problems."""
    verdicts, truth = rules.judge(logits), np.array([example.suggestion for example in examples])
    is_problem = np.array([example.kind == "problem" for example in examples])
    f1 = [
        2 * (real & said).sum() / max(1, real.sum() + said.sum())
        for real, said in ((truth, verdicts.is_suggestion), (is_problem, verdicts.is_problem))
    ]
    precision = Ranking(truth, verdicts.score).average_precision(prevalence_weights(truth, 0.5))
    return np.array([precision, *f1])
