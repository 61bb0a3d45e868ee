"""Give a pack a student, which answers the clear sentences before the encoder runs."""

import re
from collections.abc import Sequence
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

from suggestmine.encoder.locating import locate
from suggestmine.encoder.packs import write_pack
from suggestmine.encoder.runtime import RunOptions
from suggestmine.encoder.tokens import Window
from suggestmine.encoder.weights import Floats, read_weights
from suggestmine.metrics import Ranking, prevalence_weights
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.classifier import TASK, Classifier
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.examples import Asked, Example
from suggestmine.train.student import Student, fit_student, student_logits

_FIRST_EPOCHS, _LATER_EPOCHS, _ONE_DOUBTED_IN = 5, 2, 5
_ONE_MISSPELT_IN, _TYPO_SHARE = 3, 0.25
_TEXTS_AT_ONCE = 10_000
_MARGINS = np.arange(5.0, 0.7, -0.25).tolist()
# What the student and the early exits may cost together, in each figure on validation data. That
# is of the student's own sources, and on other text it costs more.
_COST = 0.005


def add_student(
    folder: Path,
    texts: Sequence[Asked],
    spare: Sequence[Asked],
    validation: Sequence[Example],
    progress: Progress = QUIET,
) -> None:
    """The student learns the pack's answers to `texts`, and then also to the `spare` ones that
    it doubts most, and to misspelt copies."""
    teacher = Classifier(folder, RunOptions(thorough=True))
    windows = _whole_windows(teacher, texts)
    answers = _answers(teacher, texts, windows, progress)
    torch.manual_seed(0)
    student = Student(read_weights(locate(teacher.encoder)), answers.shape[1])
    fit_student(student, windows, answers, _FIRST_EPOCHS, progress)

    offered = _whole_windows(teacher, spare)
    certainty = teacher.rules.certainty(student_logits(student, offered))
    doubted = [offered[row] for row in np.argsort(certainty)[: len(offered) // _ONE_DOUBTED_IN]]
    misspelt, meant = _misspelt(teacher, texts, windows)
    answers = np.concatenate([answers, _answers(teacher, spare, doubted, progress), answers[meant]])
    fit_student(student, [*windows, *doubted, *misspelt], answers, _LATER_EPOCHS, progress)
    _install(teacher, student, validation)


def _install(teacher: Classifier, student: Student, validation: Sequence[Example]) -> None:
    weights = teacher.pack.weights() | {
        f"student.{name}": tensor.half().numpy() for name, tensor in student.state_dict().items()
    }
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


def _whole_windows(teacher: Classifier, texts: Sequence[Asked]) -> list[Window]:
    """A longer text's answer belongs to only one of its windows."""
    windows = teacher.runtime.windower.windows(*zip(*texts, strict=True))
    pieces = np.bincount([window.owner for window in windows])
    return [window for window in windows if pieces[window.owner] == 1]


def _misspelt(
    teacher: Classifier, texts: Sequence[Asked], windows: list[Window]
) -> tuple[list[Window], list[int]]:
    """Copies of some windows with typos, and the index of each one's original."""
    random = Random(0)

    def typed(match: re.Match[str]) -> str:
        word, at = match[0], random.randrange(1, len(match[0]) - 1)
        if random.random() >= _TYPO_SHARE:
            return word
        pair = word[at : at + 2]
        slip = random.choice([pair[::-1], pair[0], pair[1], pair[0] + pair])
        return word[:at] + slip + word[at + 2 :]

    originals = [texts[window.owner] for window in windows[::_ONE_MISSPELT_IN]]
    copies = [(re.sub(r"[A-Za-z]{4,}", typed, text), asked) for text, asked in originals]
    made = _whole_windows(teacher, copies)
    return made, [window.owner * _ONE_MISSPELT_IN for window in made]


def _answers(
    teacher: Classifier, texts: Sequence[Asked], windows: list[Window], progress: Progress
) -> Floats:
    answers = []
    for start in range(0, len(windows), _TEXTS_AT_ONCE):
        progress.step("Labelling for the student", start, len(windows))
        asked = [texts[window.owner] for window in windows[start : start + _TEXTS_AT_ONCE]]
        answers.append(teacher.logits(*zip(*asked, strict=True)))
    return np.concatenate(answers)
