"""Run one cell of the table or of an ablation: train, calibrate on validation data, score."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from suggestmine.progress import Progress
from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.suggestions.cell_store import Answers, Outcome
from suggestmine.reproduce.suggestions.corpus import Corpus, Task
from suggestmine.reproduce.suggestions.models.base import Model
from suggestmine.reproduce.suggestions.plan import POOLED, Cell, Recipe
from suggestmine.reproduce.suggestions.preprocessing import preprocess
from suggestmine.train.calibrating import domain_weights, fit_calibration


class Experimenter:
    def __init__(self, corpus: Corpus, encoder: Callable[[], Path], progress: Progress) -> None:
        self._corpus, self._encoder, self._progress = corpus, encoder, progress
        self._last: tuple[tuple[Recipe, str, int], Task, Model] | None = None

    def run(self, cell: Cell) -> Outcome:
        recipe = cell.row.recipe
        what = (recipe.trained, cell.column, cell.seed)
        if self._last is None or self._last[0] != what:
            task = self._corpus.task(*what)
            self._last = what, task, self._fit(recipe.trained, task)
        _, task, model = self._last
        if recipe.balance == "smote":
            from suggestmine.reproduce.suggestions.models.smote import with_smote

            model = with_smote(model, task)

        calibration = fit_calibration(
            model.read([example.text for example in task.validation]).odds,
            np.array([example.suggestion for example in task.validation]),
            domain_weights(task.validation, 0.5),
        )
        answers = {}
        for name in DOMAINS if cell.column == POOLED else [cell.column]:
            reading = model.read(
                [preprocess(e.text, recipe.steps) for e in self._corpus.tests[name]]
            )
            answers[name] = Answers.of(name, reading.odds, reading.domains, calibration)
        notes = {"training_texts": len(task.training), "parameters": model.parameters}
        return Outcome(answers, {name: value for name, value in notes.items() if value})

    def _fit(self, recipe: Recipe, task: Task) -> Model:
        """Each family's libraries are imported only if one of its cells is run."""
        name = recipe.model
        if name in ("svm", "fasttext"):
            from suggestmine.reproduce.suggestions.models.linear import fit_fasttext, fit_svm

            return fit_svm(task) if name == "svm" else fit_fasttext(task)
        if name == "flair":
            from suggestmine.reproduce.suggestions.models.characters import fit_flair

            everything = self._corpus.task(Recipe(name, steps=recipe.steps), POOLED, task.seed)
            return fit_flair(task, [example.text for example in everything.training])
        if name.startswith("literal"):
            from suggestmine.reproduce.suggestions.models.literal import fit_literal

            return fit_literal(task, self._progress, causal=name == "literal-causal")
        if name.startswith("transformer"):
            from suggestmine.reproduce.suggestions.models.transformer import fit_transformer

            full, mixup = name == "transformer-full", recipe.balance == "mixup"
            return fit_transformer(task, self._encoder(), self._progress, full=full, mixup=mixup)
        from suggestmine.reproduce.suggestions.models.recurrent import fit_lstm

        return fit_lstm(task, pretrained=name != "lstm-random", multitask=name == "multitask")
