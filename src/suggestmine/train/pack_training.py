"""From labelled examples to a pack: split, oversample, fit, calibrate, write."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from suggestmine.encoder.locating import DEFAULT_ENCODER, identify, locate
from suggestmine.encoder.packs import check_pack_target, head_depths, write_pack
from suggestmine.encoder.runtime import RunOptions
from suggestmine.encoder.tokens import Windower
from suggestmine.encoder.weights import EncoderWeights, read_weights, with_changes
from suggestmine.metrics import BinaryScores, binary_scores, prevalence_weights
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.classifier import TASK, Classifier
from suggestmine.suggestions.decision import DecisionRules
from suggestmine.suggestions.examples import Example, without
from suggestmine.suggestions.kinds import KINDS, problem_odds, suggestion_odds
from suggestmine.text.language import ENGLISH, is_foreign
from suggestmine.text.normalise import short_hash
from suggestmine.train.batches import Dataset
from suggestmine.train.calibrating import (
    carried_over,
    domain_weights,
    fit_calibration,
    fit_domain_shifts,
    with_exits,
)
from suggestmine.train.card import TrainResult, write_card
from suggestmine.train.checkpoint import Checkpoint
from suggestmine.train.loop import Trainer, head_logits
from suggestmine.train.network import AdaptedEncoder
from suggestmine.train.oversampling import ngram_judge, oversample
from suggestmine.train.settings import TrainSettings
from suggestmine.train.smoothing import input_peaks
from suggestmine.train.splitting import balance_domains, check_trainable, split

_MIN_PROBLEMS_TO_CALIBRATE = 10
_FOREIGN_SHARE = 0.2


def train_pack(
    examples: Sequence[Example],
    output: Path,
    settings: TrainSettings,
    progress: Progress = QUIET,
    *,
    validation: Sequence[Example] | None = None,
    test_texts: Sequence[str] = (),
    early_exits: bool = True,
) -> TrainResult:
    """No text of `validation` or `test_texts` is trained on, even if oversampling makes it."""
    check_pack_target(output)
    examples = without(examples, test_texts)
    check_trainable(examples)
    if validation is None:
        examples, validation = split(examples, settings.validation_share, settings.seed)
    held_out = [*test_texts, *(example.text for example in validation)]
    training = without(examples, held_out)
    added = without(_oversampled(training, settings), held_out)
    more = f" and {len(added):,} oversampled ones" if added else ""
    progress.say(f"Training on {len(training):,} texts{more}; {len(validation):,} are held out.")

    options = RunOptions(offline=settings.offline, thorough=True)
    base = Classifier(settings.start_from, options) if settings.start_from else None
    source = base.encoder if base else identify(settings.encoder, offline=settings.offline)
    if source == DEFAULT_ENCODER and _is_largely_foreign(validation):
        progress.say(
            "Many of these texts are not in English, and this encoder knows nothing else. "
            "--from multilingual will learn them better."
        )
    folder = locate(source, offline=settings.offline)
    own_domains = sorted({example.domain for example in training if example.domain})
    domains = base.rules.domains if base and set(own_domains) <= set(base.rules.domains) else None
    domains = own_domains if domains is None else domains
    torch.manual_seed(settings.seed)
    changes = {n: w for n, w in base.pack.weights().items() if ".change_" in n} if base else {}
    encoder = read_weights(folder)
    encoder = replace(encoder, tensors=with_changes(encoder.tensors | changes))
    network = _network(encoder, domains, settings, base, early_exits)

    windower = Windower(folder / "tokenizer.json")
    datasets = [
        Dataset(rows, windower.windows([e.text for e in rows], [e.context for e in rows]), domains)
        for rows in (balance_domains([*training, *added]), validation)
    ]
    rows = [(e.text, sorted(e.kinds), e.domain, e.context, e.weight) for e in training]
    run = short_hash(settings, source, base and base.fingerprint, rows)
    path = output.resolve()
    checkpoint = Checkpoint(path.with_name(f"{path.name}.checkpoint"), run)
    history = Trainer(network, datasets[0], datasets[1], settings, checkpoint, progress).fit()

    heads = head_logits(network, datasets[1])
    inherited, before = base.rules if base else None, None
    if base:
        logits = base.logits([e.text for e in validation], [e.context for e in validation])
        if problem := base.rules.problem:
            problem = carried_over(problem, problem_odds(logits), problem_odds(heads[-1]))
            inherited = replace(base.rules, problem=problem)
    rules = _fit_rules(heads, training, validation, domains, settings, inherited)
    if base:
        before = _scores(base.rules, logits, validation, rules.suggestion.prevalence)
    after = _scores(rules, rules.shifted(heads[-1]), validation, None)
    result = TrainResult(after, before, len(training), len(added), len(history))
    weights = changes | {n: p.detach().cpu().half().numpy() for n, p in network.trainable().items()}
    if source != DEFAULT_ENCODER:  # which smoothing only slows
        weights |= input_peaks(network, datasets[1])
    write_pack(
        output,
        task=TASK,
        encoder=source,
        settings=asdict(rules),
        weights=weights,
        card=write_card(path.name, source.name, settings, rules, training, result),
    )
    checkpoint.path.unlink(missing_ok=True)
    return result


def _is_largely_foreign(examples: Sequence[Example]) -> bool:
    return sum(is_foreign(example.text) for example in examples) >= _FOREIGN_SHARE * len(examples)


def _oversampled(training: Sequence[Example], settings: TrainSettings) -> list[Example]:
    if settings.oversampling == "none":
        return []
    new_texts = oversample(training, ngram_judge(training), prune_swaps=settings.prune_swaps)
    return [new.as_example() for new in new_texts]


def _network(
    encoder: EncoderWeights,
    domains: list[str],
    settings: TrainSettings,
    base: Classifier | None,
    early_exits: bool,
) -> AdaptedEncoder:
    outputs = len(KINDS) + len(domains)
    if base is None:
        exits = sorted({encoder.layers * sixths // 6 for sixths in (1, 2, 3, 4)} - {0})
        return AdaptedEncoder(
            encoder, outputs, settings.adapter_width, exits if early_exits else ()
        )
    learnt = {name: torch.tensor(array).float() for name, array in base.pack.weights().items()}
    *exits, last = head_depths(learnt)
    width = len(learnt[f"heads.{last}.adapter.down.bias"])
    network = AdaptedEncoder(encoder, outputs, width, exits)
    with torch.no_grad():
        for name, parameter in network.trainable().items():
            # With new domains, only the rows for kinds carry over in the output layers.
            kept = len(KINDS) if ".out." in name and domains != base.rules.domains else None
            if name in learnt:  # `multilingual` has changes to the encoder, and no adapters yet
                parameter[:kept] = learnt[name][:kept]
    return network


def _fit_rules(
    heads: NDArray[Any],
    training: Sequence[Example],
    validation: Sequence[Example],
    domains: list[str],
    settings: TrainSettings,
    base: DecisionRules | None,
) -> DecisionRules:
    truth = np.array([example.suggestion for example in validation])
    weights = domain_weights(validation, settings.prevalence) if settings.prevalence else None
    named = {example.kind for example in training} | set(base.kinds if base else ())
    problem = base.problem if base else None
    others = np.array([example.kind in ("none", "problem") for example in validation])
    is_problem = np.array([example.kind == "problem" for example in validation])[others]
    enough = _MIN_PROBLEMS_TO_CALIBRATE if problem else 1
    if "problem" in named and min(is_problem.sum(), (~is_problem).sum()) >= enough:
        problem = fit_calibration(problem_odds(heads[-1])[others], is_problem)
    languages = base.languages if base else [ENGLISH]
    if languages == [ENGLISH] and _is_largely_foreign(validation):
        languages = []
    rules = DecisionRules(
        kinds=[kind for kind in KINDS[1:] if kind in named and (kind != "problem" or problem)],
        domains=domains,
        languages=languages,
        reads_context=any(e.context for e in training) or bool(base and base.reads_context),
        suggestion=fit_calibration(suggestion_odds(heads[-1]), truth, weights),
        problem=problem,
        exit_margins=[],
    )
    if weights is not None and len(domains) > 1:
        rules = replace(rules, domain_shifts=fit_domain_shifts(heads[-1], truth, weights))
        heads = np.array([rules.shifted(head) for head in heads])
        rules = replace(
            rules, suggestion=fit_calibration(suggestion_odds(heads[-1]), truth, weights)
        )
    return with_exits(rules, heads, validation)


def _scores(
    rules: DecisionRules,
    logits: NDArray[Any],
    examples: Sequence[Example],
    prevalence: float | None,
) -> BinaryScores:
    """Weighted to the prevalence that the threshold is set for."""
    verdicts = rules.judge(logits, prevalence)
    truth = [example.suggestion for example in examples]
    weights = prevalence_weights(truth, prevalence or rules.suggestion.prevalence)
    return binary_scores(truth, verdicts.is_suggestion, verdicts.score, weights)
