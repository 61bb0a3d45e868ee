"""Classify and group texts, and measure a pack, with no workspace."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from suggestmine.encoder.embedder import Embedder
from suggestmine.encoder.runtime import RunOptions
from suggestmine.grouping.assignment import Request, assign_groups, request_vectors
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.classifier import DEFAULT_MODEL, Classifier, Prediction
from suggestmine.suggestions.evaluation import Evaluation, evaluate_classifier
from suggestmine.suggestions.examples import LabelledData
from suggestmine.text.normalise import wording_of
from suggestmine.workspace.training_data import load_labelled


def predict(
    texts: str | Iterable[str],
    *,
    questions: Iterable[str | None] | None = None,
    model: str | Path = DEFAULT_MODEL,
    prevalence: float | None = None,
    thorough: bool = False,
    offline: bool = False,
    device: str = "cpu",
) -> list[Prediction]:
    """One answer for each text, from its strongest sentence.

    `questions` are the survey questions that the texts answer. `prevalence` is the share of
    suggestions that you expect; it moves the score and threshold from the pack's own.
    """
    classifier = Classifier(model, RunOptions(offline, device, thorough=thorough))
    return list(classifier.predict(_many(texts), questions, prevalence=prevalence))


def group(
    texts: str | Iterable[str], *, model: str | Path = DEFAULT_MODEL, offline: bool = False
) -> list[str]:
    """A group id for each text. Texts that ask for the same thing share one."""
    classifier = Classifier(model, RunOptions(offline))
    given = list(_many(texts))
    wordings = [wording_of(text) for text in given]
    # Of texts that count as equal, the same one stands for them all, whatever their order.
    distinct = dict(sorted(zip(wordings, given, strict=True)))
    if not distinct:
        return []
    requests = list(map(Request.of, distinct, classifier.weighed_sentences([*distinct.values()])))
    vectors = request_vectors(Embedder(options=classifier.options), requests)
    groups = dict(zip(distinct, assign_groups(requests, vectors), strict=True))
    return [groups[wording] for wording in wordings]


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


def _many(texts: str | Iterable[str]) -> Iterator[str]:
    return iter([texts] if isinstance(texts, str) else texts)
