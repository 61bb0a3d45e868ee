"""`suggestmine predict`."""

from itertools import tee

from suggestmine.cli import flags
from suggestmine.cli.console import print_json, terminal_progress


def predict(
    file: flags.FilterInput = flags.STANDARD_INPUT,
    model: flags.Model = "general",
    prevalence: flags.Prevalence = None,
    thorough: flags.Thorough = False,
    languages: flags.Languages = None,
    offline: flags.Offline = False,
    device: flags.Device = "cpu",
) -> None:
    """Say whether each text is a suggestion, with its score, kind, domain, natures and language."""
    from suggestmine.encoder.runtime import RunOptions
    from suggestmine.pipeline.plain_texts import predict_texts
    from suggestmine.pipeline.routing import Router
    from suggestmine.readers.core.lines import read_texts

    lines, texts, questions = tee(read_texts(file), 3)
    said, asked = (line.text for line in texts), (line.question for line in questions)
    with terminal_progress() as progress:
        router = Router(model, RunOptions(offline, device, thorough=thorough), languages, progress)
        for answer, line in zip(predict_texts(router, said, asked, prevalence), lines, strict=True):
            print_json({"id": line.id, **vars(answer), "score": round(answer.score, 6)})
        router.say_what_is_unread()
