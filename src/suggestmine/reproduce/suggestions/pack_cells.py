"""The attempt to beat the paper: whole packs, trained as a user would and scored on int8."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from suggestmine.encoder.locating import DEFAULT_ENCODER, locate
from suggestmine.progress import Progress
from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.packs.figures import add_to_card
from suggestmine.reproduce.packs.large import (
    NOTES,
    WITH_HOTELS,
    WITHOUT_HOTELS,
    as_typed,
    large_data,
)
from suggestmine.reproduce.packs.own_labels import written_sentences
from suggestmine.reproduce.suggestions.cell_store import Answers, Outcome
from suggestmine.reproduce.suggestions.corpus import Corpus, sample
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.examples import Example, without
from suggestmine.train.settings import TrainSettings

_SUREST = 1e-9


class PackBuilder:
    """Packs are kept in `folder`, and an interrupted training resumes there."""

    def __init__(self, corpus: Corpus, folder: Path, progress: Progress) -> None:
        self._corpus, self._folder, self._progress = corpus, folder, progress

    def run(self, model: str) -> Outcome:
        sets = list(self._corpus.tests)
        if model == "paper":
            return self._score(Classifier(model), sets)
        if model == "semeval-b":
            return self._score(self._without_hotels(), [model])
        large = self._large()
        odsm = [example for name in DOMAINS for example in self._corpus.tests[name]]
        add_to_card(large, {"ODSM": odsm}, NOTES)
        return self._score(large, sets)

    def encoder(self) -> Path:
        """The default encoder's folder; for the quick subset, a copy with its first layer only."""
        whole, cut = locate(DEFAULT_ENCODER), self._folder / "one-layer-encoder"
        if not self._corpus.quick:
            return whole
        if not (cut / "config.json").exists():
            cut.mkdir(parents=True, exist_ok=True)
            tensors = load_file(whole / "model.safetensors")
            kept = {k: v for k, v in tensors.items() if ".layer." not in k or ".layer.0." in k}
            save_file(kept, cut / "model.safetensors")
            for name in ("tokenizer.json", "config.json"):
                shutil.copyfile(whole / name, cut / name)
        return cut

    def _without_hotels(self) -> Classifier:
        settings = WITHOUT_HOTELS
        if self._corpus.quick:
            settings = replace(settings, encoder=str(self.encoder()), epochs=1)
        return self._pack("no-hotels", settings, step=0)

    def _large(self) -> Classifier:
        first = str(self._without_hotels().pack.folder)
        return self._pack("paper-large", replace(WITH_HOTELS, start_from=first), step=1)

    def _pack(self, name: str, settings: TrainSettings, step: int) -> Classifier:
        """Validated on ODSM's usual split, of the domains that it trains on."""
        from suggestmine.train.pack_training import train_pack

        corpus, output = self._corpus, self._folder / name
        if not output.exists():
            training, validation = corpus.split(settings.seed)
            held_out = [*corpus.test_texts, *(example.text for example in validation)]
            written = sample(written_sentences()) if corpus.quick else written_sentences()
            examples = large_data(without([*training, *corpus.semeval], held_out), written)[step]
            domains = {example.domain for example in examples}
            train_pack(
                examples,
                output,
                settings,
                self._progress,
                validation=[as_typed(e) for e in validation if e.domain in domains],
                test_texts=held_out,
                early_exits=False,  # these packs are for accuracy
            )
        return Classifier(output)

    def _score(self, pack: Classifier, sets: list[str]) -> Outcome:
        """With the thresholds that `predict --prevalence` would use."""
        calibration = replace(pack.rules.suggestion, slope=1.0, intercept=0.0)
        answers = {
            name: Answers.of(name, *_read(pack, self._corpus.tests[name]), calibration)
            for name in sets
        }
        return Outcome(answers, {"pack": pack.fingerprint})


def _read(pack: Classifier, examples: Sequence[Example]) -> tuple[NDArray[Any], list[str]]:
    """Calibrated log odds, and domains."""
    predictions = list(pack.predict(example.text for example in examples))
    scores = np.clip([p.score for p in predictions], _SUREST, 1 - _SUREST)
    return np.log(scores / (1 - scores)), [p.domain for p in predictions]
