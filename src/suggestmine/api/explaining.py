"""The Python equivalents of `explain` and `keywords`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import InputError
from suggestmine.explain.attention import WordWeights, word_attention
from suggestmine.explain.heatmap import METHODS, ExplainedSentence, Explanation, WordWeight
from suggestmine.explain.keywords import Keyword, distinctive_words
from suggestmine.explain.occlusion import word_occlusion
from suggestmine.progress import QUIET, Progress
from suggestmine.readers import ReadLog, ReadOptions, read, texts_of
from suggestmine.records import Record
from suggestmine.suggestions.classifier import DEFAULT_MODEL, Classifier, Prediction
from suggestmine.suggestions.kinds import problem_odds, suggestion_odds
from suggestmine.text.normalise import encodable
from suggestmine.text.sentences import sentence_spans


def explain_text(
    text: str,
    *,
    model: str | Path = DEFAULT_MODEL,
    method: str = "attention",
    offline: bool = False,
) -> Explanation:
    """Weigh the words of each sentence, by `attention` or by `occlusion`."""
    if method not in METHODS:
        raise InputError(f'unknown method "{method}". Use {" or ".join(METHODS)}.')
    text = encodable(
        "\n\n".join(filter(None, texts_of(text if isinstance(text, Iterable) else [text])))
    )
    spans = sentence_spans(text)
    if not spans:
        raise InputError("the text has no words to explain. Give a sentence.")
    # With no early exits, the scores come from the same head as the weights.
    classifier = Classifier(model, RunOptions(offline=offline, thorough=True))
    texts = [text[start:end] for start, end in spans]
    whole, *predictions = classifier.predict([text, *texts])
    if method == "attention":
        weights = word_attention(classifier.runtime, texts)
    else:
        weights = [_occlusion(classifier, *pair) for pair in zip(texts, predictions, strict=True)]
    sentences = [
        ExplainedSentence(
            text[start:end],
            start,
            said.suggestion,
            said.score,
            said.kind,
            [WordWeight(text[start + a : start + b], start + a, start + b, w) for a, b, w in own],
        )
        for (start, end), said, own in zip(spans, predictions, weights, strict=True)
    ]
    answer = (whole.suggestion, whole.score, whole.kind, whole.domain)
    return Explanation(text, classifier.pack.name, method, *answer, sentences)


def keywords(
    data: Any,
    *,
    by: str,
    text: str | Sequence[str] | None = None,
    top: int = 20,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    progress: Progress = QUIET,
) -> dict[str, list[Keyword]]:
    """The words that set each value of the column `by` apart, best first.

    `data` is whatever `read` takes: a path, rows as dictionaries, or a data frame.
    """
    if top < 1:
        raise InputError(f"--top is {top}. Give a positive number.")
    if not by.strip():
        raise InputError("--by is empty. Name the column whose values to compare.")
    columns = (text,) if isinstance(text, str) else tuple(text or ())
    # A table's id is the one role that takes any column and keeps its cells as they are.
    options = ReadOptions(columns, format, id=by, link="", encoding=encoding, separator=separator)
    log = ReadLog()
    texts: dict[str, list[str]] = defaultdict(list)
    fields: dict[str, None] = {}
    try:
        for record in read(data, options, log):
            if log.detected and log.detected[-1].id:
                value = record.id if record.has_own_id else None
            else:
                known = _export_fields(record)
                fields |= dict.fromkeys(known)
                value = known.get(by.casefold())
            if value:
                texts[value] += [passage.text for passage in record.passages]
    except InputError as error:
        raise InputError(str(error).replace("with --id.", "with --by.")) from error
    for warning in log.warnings:
        if "column flags" not in warning or columns:
            progress.say(warning)
    if len(texts) < 2:
        where = f"{data}: " if isinstance(data, str | Path) else ""
        found = f" Found: {', '.join(fields)}." if fields else ""
        raise InputError(
            f'{where}"{by}" has {"one value" if texts else "no values"}, so there is nothing to '
            f"compare.{found} Pick another column with --by."
        )
    return distinctive_words(dict(sorted(texts.items())), top)


def _occlusion(classifier: Classifier, sentence: str, said: Prediction) -> WordWeights:
    """In calibrated log odds of what the sentence was picked for."""
    rules = classifier.rules
    calibration, odds = rules.suggestion, suggestion_odds
    if said.kind == "problem" and rules.problem:
        calibration, odds = rules.problem, problem_odds
    return word_occlusion(lambda t: calibration.margin(odds(classifier.logits(t))), [sentence])[0]


def _export_fields(record: Record) -> dict[str, str]:
    """What an export with fixed fields offers in place of columns."""
    fields = {
        "author": record.author,
        "rating": None if record.rating is None else f"{record.rating:g}",
        "thread": record.placement.thread_id if record.placement else None,
        **{name.casefold(): value for name, value in record.segments.items()},
    }
    return {name: value for name, value in fields.items() if value}
