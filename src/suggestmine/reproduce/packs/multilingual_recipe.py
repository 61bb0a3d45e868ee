"""The `multilingual` pack: kinds, mentions and the `needs` pack's vectors, in fifty languages."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.locating import MULTILINGUAL_ENCODER
from suggestmine.encoder.packs import check_pack_target, load_pack, write_pack
from suggestmine.encoder.runtime import Feed, RunOptions, Runtime
from suggestmine.encoder.weights import Floats
from suggestmine.grouping import needs_model
from suggestmine.grouping.need_sets import MarkedSentence
from suggestmine.metrics import prevalence_weights
from suggestmine.progress import Progress
from suggestmine.reproduce.packs.multilingual_data import multilingual_data
from suggestmine.reproduce.packs.own_labels import Sources
from suggestmine.suggestions import classifier
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.examples import Example
from suggestmine.suggestions.kinds import KINDS, problem_odds, suggestion_odds
from suggestmine.train.calibrating import fit_calibration, with_exits
from suggestmine.train.multilingual_training import MultilingualTrainer

# As the encoder's card lists them, with Norwegian under both of its codes.
LANGUAGES = (
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr "
    "ms my nb nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)


def train(sources: Sources, output: Path, progress: Progress) -> None:
    check_pack_target(output)
    data = multilingual_data(sources, needs_model.NeedsModel(options=RunOptions(thorough=True)))
    trainer = MultilingualTrainer(MULTILINGUAL_ENCODER, _domains())
    trainer.fit(data.first_round(), progress)
    trainer.fit(data.second_round(), progress)
    finish(output, trainer.weights(), data.held_sentences)


def finish(
    output: Path,
    weights: Mapping[str, NDArray[Any]],
    sentences: Sequence[MarkedSentence],
) -> None:
    """Write the pack, with thresholds fitted on these held-out sentences."""
    write = partial(
        write_pack,
        output,
        task=classifier.TASK,
        other_tasks=[needs_model.TASK],
        encoder=MULTILINGUAL_ENCODER,
        weights=weights,
        card=Path(__file__).with_name("multilingual_card.md").read_text(encoding="utf-8"),
    )
    write(settings={})
    runtime = Runtime(MULTILINGUAL_ENCODER, load_pack(output, classifier.TASK), RunOptions())
    examples = [Example(sentence.text, frozenset({sentence.kind})) for sentence in sentences]
    rules = _fit_rules(_head_logits(runtime, [e.text for e in examples]), examples)
    settings = asdict(rules) | {"vectors_of": needs_model.NeedsModel().space}
    write(settings=settings)


def _domains() -> list[str]:
    return classifier.Classifier().rules.domains


def _head_logits(runtime: Runtime, texts: Sequence[str]) -> Floats:
    """(heads, texts, outputs), of each text's first window."""

    def every_head(feed: Feed) -> Floats:
        heads = []
        for stage in runtime.stages:
            states, logits = stage.run(["states_out", "logits"], feed)
            feed = {"states": states}
            heads.append(logits)
        return np.stack(heads, axis=1)

    windows = [window for window in runtime.windower.windows(texts) if not window.first]
    found: dict[int, Floats] = {}
    for rows, logits in runtime.map(every_head, windows):
        found.update(zip(rows, logits, strict=True))
    return np.stack([found[row] for row in range(len(windows))], axis=1)


def _fit_rules(heads: Floats, examples: Sequence[Example]) -> DecisionRules:
    asks = np.array([example.suggestion for example in examples])
    complains = np.array([example.kind == "problem" for example in examples])
    # Written sets complain more than people do. A problem should count alike in every language.
    usual = classifier.Classifier().rules.problem
    as_in_english = prevalence_weights(complains[~asks], usual.prevalence) if usual else None
    rules = DecisionRules(
        kinds=list(KINDS[1:]),
        domains=_domains(),
        languages=LANGUAGES.split(),
        reads_context=True,
        suggestion=fit_calibration(suggestion_odds(heads[-1]), asks),
        problem=fit_calibration(problem_odds(heads[-1])[~asks], complains[~asks], as_in_english),
        exit_margins=[],
    )
    return with_exits(rules, heads, examples)
