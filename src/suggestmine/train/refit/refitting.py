"""From corrections to a pack: read the sentences once, fit, cross-validate, write."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suggestmine.encoder.packs import check_pack_target, write_pack
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.needs_model import SHIFT, NeedsModel
from suggestmine.metrics import BinaryScores, Estimate, binary_scores
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.classifier import TASK, Classifier
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.kinds import KINDS
from suggestmine.train.card import TrainResult
from suggestmine.train.refit import verdict_table
from suggestmine.train.refit.comparison import Comparison, KindChange, Tally
from suggestmine.train.refit.fast_path import follow
from suggestmine.train.refit.features import Head, read_heads
from suggestmine.train.refit.group_fitting import check_shift, fit_shift
from suggestmine.train.refit.kind_fitting import KindFitter
from suggestmine.workspace.lessons import Lessons

_STOCK = Path(__file__).with_name("stock_sentences.txt")
_NO_SCORES = BinaryScores(0, 0, *[Estimate(0.0, 0.0, 0.0)] * 4)


@dataclass(frozen=True)
class _KindsRefit:
    changes: dict[str, Floats]
    rules: DecisionRules
    tally: Tally
    kinds: dict[str, KindChange]
    scores: list[BinaryScores]  # before and after


def refit_pack(
    lessons: Lessons, base: Classifier, output: Path, seed: int = 0, progress: Progress = QUIET
) -> TrainResult:
    check_pack_target(output)
    refit = _refit_kinds(lessons, base, seed, progress) if lessons.labels else None
    moves, closeness = lessons.moves, NeedsModel(beside=base.pack).closeness
    groups = check_shift(moves, closeness, seed) if moves else None
    kinds, labels = (refit.kinds, refit.tally) if refit else ({}, None)
    comparison = Comparison(kinds, labels, groups, lessons.foreign_labels)

    weights, rules = base.pack.weights(), base.rules
    if refit and comparison.keeps(refit.tally):
        weights, rules = _changed(weights, refit.changes), refit.rules
    if moves and comparison.keeps(groups):
        weights[SHIFT] = fit_shift(moves).astype(np.float16)
    card = _card(output.resolve().name, base.pack.name, comparison)
    write_pack(
        output, task=TASK, encoder=base.encoder, settings=asdict(rules), weights=weights, card=card
    )
    before, after = refit.scores if refit else (_NO_SCORES, _NO_SCORES)
    return TrainResult(after, before, len(lessons.labels), 0, 0, comparison)


def _refit_kinds(lessons: Lessons, base: Classifier, seed: int, progress: Progress) -> _KindsRefit:
    rules, labels = base.rules, lessons.labels
    own = [*((label.text, label.context) for label in labels), *lessons.sample]
    stock = [(line, None) for line in _STOCK.read_text(encoding="utf-8").splitlines()]
    heads = read_heads(base, [*own, *stock], progress)
    *_, last = heads.values()
    labelled, allowed = last.rows(slice(len(labels))), verdict_table.of_labels(rules, labels)
    fitter = KindFitter.holding(rules, lessons.prevalence, *np.split(last.features, [len(own)]))
    change = fitter.fit(labelled, allowed)
    changes, new_rules = follow(rules, heads, change)

    verdicts = [
        rules.judge(logits, lessons.prevalence, lessons.threshold)
        for logits in (labelled.logits, fitter.cross_validated(labelled, allowed, labels, seed))
    ]
    said = [verdict_table.of_verdicts(rules, each) for each in verdicts]
    sample = last.rows(slice(len(labels), len(own)))
    kinds = {
        name: verdict_table.kind_change(
            columns, allowed, said, _findings(lessons, rules, sample, change, columns)
        )
        for name, columns in verdict_table.named_kinds(rules, allowed).items()
    }
    truth = [label.suggestion for label in labels]
    scores = [binary_scores(truth, each.is_suggestion, each.score) for each in verdicts]
    tally = Tally.of(*(np.asarray((table & allowed).any(axis=1)) for table in said))
    return _KindsRefit(changes, new_rules, tally, kinds, scores)


def _findings(
    lessons: Lessons, rules: DecisionRules, sample: Head, change: Floats, columns: list[int]
) -> tuple[int, int] | None:
    def count(logits: Floats) -> int:
        verdicts = rules.judge(logits, lessons.prevalence, lessons.threshold)
        found = verdict_table.of_verdicts(rules, verdicts)[:, columns].any(axis=1)
        return round(float(found.mean()) * lessons.unjudged)

    return (count(sample.logits), count(sample.changed(change))) if lessons.sample else None


def _changed(
    weights: Mapping[str, NDArray[Any]], changes: Mapping[str, Floats]
) -> dict[str, NDArray[Any]]:
    changed = dict(weights)
    for head, change in changes.items():
        for part, own in (("weight", change[:-1].T), ("bias", change[-1])):
            changed[f"{head}.out.{part}"] = tensor = weights[f"{head}.out.{part}"].astype("<f4")
            tensor[: len(KINDS)] += own
    return changed


def _card(name: str, base: str, comparison: Comparison) -> str:
    return f"""# {name}

A suggestmine pack: `{base}`, refitted to a user's corrections. Its kinds, domains and thresholds
are that pack's. The terms of that pack and of the corrected data apply.

Each figure is cross-validated, before → after.

{comparison.as_markdown()}
"""
