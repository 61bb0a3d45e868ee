"""Score sentences with a pack, on the int8 path."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.packs import load_pack, reading_pack
from suggestmine.encoder.runtime import Feed, RunOptions, Runtime
from suggestmine.encoder.tokens import Window, strongest_windows
from suggestmine.encoder.weights import Floats
from suggestmine.suggestions.calibration import check_share
from suggestmine.suggestions.decision import DecisionRules, Verdicts
from suggestmine.suggestions.kinds import KINDS, OTHER_DOMAIN, suggestion_odds
from suggestmine.text.normalise import short_hash
from suggestmine.text.sentences import split_sentences

DEFAULT_MODEL = "general"
TASK = "suggestions"
_TEXTS_AT_ONCE = 4096
_STUDENT_BATCH_SCALE = 6
# The shallow heads overlook a request that comes late in a sentence, and are sure of it. So a
# sentence with one of these words can stop early only as a suggestion, or at the last exit.
_CUES = "please pls plz should could would ought must need needs wish hope suggest recommend advise"


@dataclass(frozen=True)
class Prediction:
    """The answer for a text's strongest sentence."""

    suggestion: bool
    score: float  # the probability that it is a suggestion
    kind: str | None
    domain: str
    sentence: str
    # Wish, fault, both or neither: what the whole text is about, however it is worded.
    natures: list[str] = field(default_factory=list, hash=False)
    language: str | None = None  # ISO 639-1; None for a text with no letters


class Judged(NamedTuple):
    prediction: Prediction
    findings: list[tuple[str, str | None]]  # each sentence that is one, with its kind


class Classifier:
    def __init__(
        self, model: str | Path = DEFAULT_MODEL, options: RunOptions | None = None
    ) -> None:
        self.pack = load_pack(model, TASK)
        self.options = options or RunOptions()
        with reading_pack(self.pack.folder):
            self.rules = DecisionRules.from_settings(self.pack.settings)
            if self.pack.encoder is None:
                raise KeyError("encoder")
            self.encoder = self.pack.encoder

    @property
    def fingerprint(self) -> str:
        return short_hash(self.pack.fingerprint, self.options.thorough)

    @cached_property
    def runtime(self) -> Runtime:
        return Runtime(self.encoder, self.pack, self.options)

    @cached_property
    def _cue_ids(self) -> list[int]:
        return self.runtime.windower.whole_word_ids(_CUES.split())

    def logits(self, texts: Sequence[str], contexts: Sequence[str | None] | None = None) -> Floats:
        """(texts, kinds + domains), each text taken whole; a long one by its strongest window."""
        if contexts is None or not self.rules.reads_context:
            contexts = [None] * len(texts)
        pairs = list(zip(texts, contexts, strict=True))
        distinct = {pair: index for index, pair in enumerate(dict.fromkeys(pairs))}
        if not distinct:
            return self._blank(0)
        windows = self.runtime.windower.windows(*zip(*distinct, strict=True))
        found, doubted = self._ask_student(windows)
        for batch, logits in self.runtime.map(self.read_feed, [windows[row] for row in doubted]):
            found[doubted[batch]] = logits
        owners = np.array([window.owner for window in windows])
        best = found[strongest_windows(owners, self.rules.finding_margin(found))]
        return best[[distinct[pair] for pair in pairs]]

    def predict(
        self,
        texts: Iterable[str],
        contexts: Iterable[str | None] | None = None,
        *,
        prevalence: float | None = None,
    ) -> Iterator[Prediction]:
        """With no natures: those take the needs model."""
        for batch in self.judge_texts(texts, contexts, prevalence):
            yield from (judged.prediction for judged in batch)

    def judge_texts(
        self,
        texts: Iterable[str],
        contexts: Iterable[str | None] | None = None,
        prevalence: float | None = None,
    ) -> Iterator[list[Judged]]:
        """A batch at a time."""
        check_share("prevalence", prevalence)
        remaining, asked = iter(texts), iter(contexts or ())
        while batch := [split_sentences(text) for text in islice(remaining, _TEXTS_AT_ONCE)]:
            batch_contexts = [next(asked, None) for _ in batch]
            logits = self.logits(
                [sentence for sentences in batch for sentence in sentences],
                [c for c, sentences in zip(batch_contexts, batch, strict=True) for _ in sentences],
            )
            counts = [len(sentences) for sentences in batch]
            verdicts = self.rules.judge(logits, prevalence)
            domains = self.rules.sentence_domains(logits, counts)
            found, kinds = verdicts.found, verdicts.kinds
            yield [
                Judged(
                    _strongest(sentences, start, verdicts, domains),
                    [
                        (s, kinds[row])
                        for row, s in enumerate(sentences, start)
                        if found[row] and any(map(str.isalnum, s))
                    ],
                )
                for sentences, start in zip(batch, accumulate(counts, initial=0), strict=False)
            ]

    def _ask_student(self, windows: list[Window]) -> tuple[Floats, NDArray[np.intp]]:
        """Its logits, and the windows that the encoder has to read after all."""
        answers, student = self._blank(len(windows)), self.runtime.student
        if student is None or self.rules.student_margin is None or self.options.thorough:
            return answers, np.arange(len(windows))
        run = partial(student.run, ["logits"])
        for batch, (logits,) in self.runtime.map(run, windows, scale=_STUDENT_BATCH_SCALE):
            answers[batch] = logits
        certainty = self.rules.student_certainty(answers)
        return answers, np.flatnonzero(certainty < self.rules.student_margin)

    def read_feed(self, feed: Feed) -> NDArray[Any]:
        """Run the stages in turn, dropping the sentences that an early head is sure about."""
        ids, going = feed["ids"], np.arange(len(feed["ids"]))
        has_cue = (np.isin(ids, self._cue_ids) & (feed["types"] == 0)).any(axis=1)
        has_context, answers = np.asarray(feed["types"].any(axis=1)), self._blank(len(going))
        steps = zip(self.runtime.stages, [*self.rules.exit_margins, None], strict=True)
        for number, (stage, margin) in enumerate(steps, 1):
            states, logits = stage.run(["states_out", "logits"], feed)
            answers[going] = logits = self.rules.shifted(logits)
            unsure = np.full(len(going), stage is not self.runtime.stages[-1])
            if margin is not None and not self.options.thorough:
                unsure = self.rules.certainty(logits) < margin
                if stage not in self.runtime.stages[-2:]:
                    is_other = self.rules.suggestion.margin(suggestion_odds(logits)) < 0
                    unsure |= has_cue[going] & is_other
            if self.pack.other_tasks:  # its mentions will be marked, and that reads no context
                wanted = ~unsure & ~has_context[going] & self.rules.may_be_finding(logits)
                self.runtime.relay.leave(ids[going[wanted]], number, states[wanted])
            going, feed = going[unsure], {"states": states[unsure]}
            if not len(going):
                break
        return answers

    def _blank(self, rows: int) -> Floats:
        return np.zeros((rows, len(KINDS) + len(self.rules.domains)), np.float32)


def _strongest(
    sentences: list[str], start: int, verdicts: Verdicts, domains: list[str]
) -> Prediction:
    """For the text whose sentences begin at row `start` of the verdicts and domains."""
    if not any(map(str.isalnum, sentences[0])):
        return Prediction(False, 0.0, None, OTHER_DOMAIN, sentences[0])
    own = slice(start, start + len(sentences))
    best = start + int(verdicts.score[own].argmax())
    score, suggestion = float(verdicts.score[best]), bool(verdicts.is_suggestion[best])
    if not suggestion and verdicts.is_problem[own].any():
        best = start + int(verdicts.problem_score[own].argmax())
    kind, sentence = verdicts.kinds[best], sentences[best - start]
    return Prediction(suggestion, score, kind, domains[best], sentence)
