"""Train an act model on threads with any share of their posts labelled, and write its pack."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from suggestmine.acts.continuing import continue_acts
from suggestmine.acts.details import Details
from suggestmine.acts.em import Stop, fit_tagger
from suggestmine.acts.features import Features, View
from suggestmine.acts.known_languages import taught_languages
from suggestmine.acts.labels import gold_of, main_acts
from suggestmine.acts.methods import DEFAULT_METHOD, Method, find_method
from suggestmine.acts.model import embedder_for
from suggestmine.acts.observations import Embeds, observe
from suggestmine.acts.storage import TASK, Parameters, read_languages, read_parameters
from suggestmine.encoder.embedder import Embedder
from suggestmine.encoder.locating import DEFAULT_ENCODER
from suggestmine.encoder.packs import Pack, check_pack_target, load_pack, write_pack
from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import InputError
from suggestmine.progress import QUIET, Progress
from suggestmine.records import Thread
from suggestmine.text.language import ENGLISH

# More names than this are free text or ids, and the HMM's tables grow with their square.
_MAX_ACTS = 100


@dataclass(frozen=True)
class ActsTraining:
    method: str
    threads: int
    posts: int
    examples: Mapping[str, int]  # labelled posts, by main act
    rounds: int  # of EM
    stop: Stop
    start_from: str | None = None  # the name of the pack that it went on from

    def __str__(self) -> str:
        ending = {
            Stop.SUPERVISED: "Only those were learned from",
            Stop.CO_TRAINED: "The unlabelled posts were used for co-training",
            Stop.CONVERGED: f"EM converged in round {self.rounds}",
            Stop.CAP: f"EM stopped at its iteration cap, round {self.rounds}",
        }[self.stop]
        if self.start_from:
            ending = f"It goes on from the pack {self.start_from}"
        return (
            f"Trained {self.method} on {self.threads:,} threads, with "
            f"{sum(self.examples.values()):,} of {self.posts:,} posts labelled. {ending}."
        )


def train_acts(
    threads: Iterable[Thread],
    output: Path | str,
    *,
    method: str = DEFAULT_METHOD,
    order: int | None = None,
    start_from: str | Path | None = None,
    options: RunOptions | None = None,
    progress: Progress = QUIET,
) -> ActsTraining:
    """Write a pack for the posts' own label names. `order`, 1 or 2, is that of the transitions."""
    chosen, output, threads = find_method(method), Path(output), list(threads)
    if start_from is not None:
        if method != DEFAULT_METHOD or order is not None:
            raise InputError("--from keeps its pack's method and order. Leave those out.")
        return _train_from(load_pack(start_from, TASK), threads, output, options, progress)
    if order is not None:
        if order not in (1, 2) or not chosen.order:
            raise InputError(f"order {order} doesn't suit {method}. Give 1 or 2, and not for svm.")
        chosen = replace(chosen, order=order)
    check_pack_target(output)
    _act_names(threads)  # fails before the encoder is downloaded
    embedder = Embedder(options=options) if chosen.uses_encoder else None
    parameters, result = fit_acts(threads, chosen, embedder, progress=progress)
    save_acts(parameters, output, _card(output.resolve().name, result), taught_languages(threads))
    return result


def _train_from(
    pack: Pack,
    threads: Sequence[Thread],
    output: Path,
    options: RunOptions | None,
    progress: Progress,
) -> ActsTraining:
    start, golds = read_parameters(pack), gold_of(threads)
    check_pack_target(output)
    if output.resolve() == pack.folder.resolve():
        raise InputError(f"{output}: this is the pack to go on from. Choose another with -o.")
    if not start.tagger.method.conditional:
        raise InputError(
            f"{pack.name}: its method is {start.tagger.method.name}, and only {DEFAULT_METHOD} "
            "can go on. Train on all the labels without --from."
        )
    if unknown := sorted({act for gold in golds for act in gold.acts} - set(start.labels)):
        raise InputError(
            f'{pack.name} has no act "{unknown[0]}". Use {", ".join(start.labels)}, '
            "or train without --from."
        )
    parameters = continue_acts(start, threads, embedder_for(pack, start, options), progress)
    counts = Counter(gold.acts[0] for gold in golds if gold.acts)
    result = ActsTraining(
        DEFAULT_METHOD, len(threads), len(golds), counts, 0, Stop.SUPERVISED, pack.name
    )
    known = read_languages(pack)
    languages = {*known, *taught_languages(threads)} if known else ()
    save_acts(parameters, output, _card(output.resolve().name, result), languages)
    return result


def fit_acts(
    threads: Sequence[Thread],
    method: Method,
    embedder: Embeds | None,
    thread_weights: Sequence[float] | None = None,
    progress: Progress = QUIET,
) -> tuple[Parameters, ActsTraining]:
    labels, golds = _act_names(threads), gold_of(threads)
    weights = np.repeat(thread_weights or [1.0] * len(threads), [len(t.posts) for t in threads])
    seen = observe(threads, embedder if method.uses_encoder else None, progress)
    features = Features.fit(seen, method.view)
    design = features.design(seen)
    states = tuple(label for label in labels if any(gold.acts[:1] == (label,) for gold in golds))
    fit = fit_tagger(
        method,
        design if method.view is View.WEIGHTED else features.design(seen, method.view),
        seen.forest,
        main_acts(golds, states),
        weights,
        progress,
    )
    parameters = Parameters(
        labels, features, fit.tagger, Details.fit(design, golds, labels, weights)
    )
    examples = Counter(gold.acts[0] for gold in golds if gold.acts)
    counts = {label: examples[label] for label in labels}
    return parameters, ActsTraining(
        method.name, len(threads), len(golds), counts, fit.rounds, fit.stop
    )


def save_acts(
    parameters: Parameters, output: Path, card: str, languages: Collection[str] = (ENGLISH,)
) -> None:
    write_pack(
        output,
        task=TASK,
        encoder=DEFAULT_ENCODER if parameters.tagger.method.uses_encoder else None,
        settings=parameters.settings() | {"languages": sorted(languages)},
        weights=parameters.arrays(),
        card=card,
    )


def _act_names(threads: Sequence[Thread]) -> tuple[str, ...]:
    """Main acts, commonest first, then those that only ever follow another."""
    golds = [gold for gold in gold_of(threads) if gold.acts]
    if not golds:
        raise InputError(
            'no post has a label. Give some posts "labels", such as ["question"] or ["solution"].'
        )
    main = [act for act, _ in Counter(gold.acts[0] for gold in golds).most_common()]
    names = tuple(dict.fromkeys([*main, *(act for gold in golds for act in gold.acts)]))
    if len(main) < 2:
        raise InputError(
            f'every labelled post has "{main[0]}" first. Label a post with another act.'
        )
    if len(names) > _MAX_ACTS:
        raise InputError(f"the labels name {len(names):,} acts. Use at most {_MAX_ACTS}.")
    return names


def _card(name: str, result: ActsTraining) -> str:
    rows = "\n".join(f"| {act} | {count:,} |" for act, count in result.examples.items())
    return f"""# {name}

A suggestmine pack that labels the posts of threads with dialogue acts.

{result} The terms of that data apply to this pack, which holds none of its text.

| Act | Posts with it as their main act |
|---|---|
{rows}

To measure it, run `suggestmine acts evaluate` on labelled threads that it was not trained on.
"""
