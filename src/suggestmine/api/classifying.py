"""Classify and group texts, and measure a pack, with no workspace."""

from collections.abc import Iterable
from pathlib import Path

from suggestmine.encoder.runtime import RunOptions
from suggestmine.pipeline.plain_texts import group_texts, predict_texts
from suggestmine.pipeline.routing import Router
from suggestmine.progress import QUIET, Progress
from suggestmine.readers import texts_of
from suggestmine.suggestions.classifier import DEFAULT_MODEL, Classifier, Prediction
from suggestmine.suggestions.evaluation import Evaluation, evaluate_classifier
from suggestmine.suggestions.examples import LabelledData
from suggestmine.workspace.training_data import load_labelled


def predict(
    texts: str | Iterable[str],
    *,
    text: str | None = None,
    questions: Iterable[str | None] | None = None,
    model: str | Path = DEFAULT_MODEL,
    prevalence: float | None = None,
    thorough: bool = False,
    offline: bool = False,
    device: str = "cpu",
    languages: str | None = None,
    progress: Progress = QUIET,
) -> list[Prediction]:
    """One answer for each text, from its strongest sentence.

    Of a data frame, `text` names the column. A missing value is no suggestion.
    `questions` are the survey questions that the texts answer. `prevalence` is the share of
    suggestions that you expect; it moves the score and threshold from the pack's own.
    """
    router = Router(model, RunOptions(offline, device, thorough=thorough), languages, progress)
    said = (each or "" for each in texts_of(texts, text))
    asked = None if questions is None else texts_of(questions)
    answers = list(predict_texts(router, said, asked, prevalence))
    router.say_what_is_unread()
    return answers


def group(
    texts: str | Iterable[str],
    *,
    text: str | None = None,
    model: str | Path = DEFAULT_MODEL,
    offline: bool = False,
    languages: str | None = None,
    progress: Progress = QUIET,
) -> list[str | None]:
    """A group id for each text, or None for a missing value. Texts that raise the same need share
    one. Of a data frame, `text` names the column."""
    router = Router(model, RunOptions(offline), languages, progress)
    said = list(texts_of(texts, text))
    present = [each for each in said if each is not None]
    ids = iter(group_texts(router, present))
    router.say_what_is_unread()
    return [None if each is None else next(ids) for each in said]


def evaluate(
    data: LabelledData,
    *,
    model: str | Path = DEFAULT_MODEL,
    prevalence: float | None = None,
    thorough: bool = False,
    offline: bool = False,
    progress: Progress = QUIET,
) -> Evaluation:
    """Measure a pack on labelled files or rows: `text`, `suggestion`, and optionally `domain`."""
    classifier = Classifier(model, RunOptions(offline, thorough=thorough))
    examples = load_labelled(data, progress)
    if not any(example.suggestion for example in examples):
        progress.say("No row is labelled a suggestion, so every figure is zero.")
    return evaluate_classifier(classifier, examples, prevalence)
