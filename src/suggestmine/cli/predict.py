"""`suggestmine predict`."""

from itertools import tee

from suggestmine.cli import flags
from suggestmine.cli.console import print_json


def predict(
    file: flags.FilterInput = flags.STANDARD_INPUT,
    model: flags.Model = "general",
    prevalence: flags.Prevalence = None,
    thorough: flags.Thorough = False,
    offline: flags.Offline = False,
    device: flags.Device = "cpu",
) -> None:
    """Say whether each text is a suggestion, with its score, kind, domain and natures."""
    from suggestmine.encoder.runtime import RunOptions
    from suggestmine.grouping.needs_model import NeedsModel
    from suggestmine.pipeline.plain_texts import predict_texts
    from suggestmine.readers.core.lines import read_texts
    from suggestmine.suggestions.classifier import Classifier

    classifier = Classifier(model, RunOptions(offline, device, thorough=thorough))
    lines, texts, questions = tee(read_texts(file), 3)
    needs = NeedsModel(options=classifier.options)
    said, asked = (line.text for line in texts), (line.question for line in questions)
    answers = predict_texts(classifier, needs, said, asked, prevalence)
    for answer, line in zip(answers, lines, strict=True):
        print_json({"id": line.id, **vars(answer), "score": round(answer.score, 6)})
