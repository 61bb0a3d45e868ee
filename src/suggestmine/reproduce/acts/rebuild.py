"""Train the `acts` pack, and write its card."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from suggestmine.acts.excerpts import read_excerpt
from suggestmine.acts.labels import ACTS, gold_of
from suggestmine.acts.methods import DEFAULT_METHOD, METHODS
from suggestmine.acts.shortcut import Shortcut, ShortcutEmbedder
from suggestmine.acts.storage import Parameters
from suggestmine.acts.training import fit_acts, save_acts
from suggestmine.encoder.locating import DEFAULT_ENCODER
from suggestmine.encoder.packs import check_pack_target
from suggestmine.records import Thread
from suggestmine.reproduce.acts import corpora
from suggestmine.reproduce.acts.pack_scores import PackScores, score_pack
from suggestmine.reproduce.acts.recipe import WRITTEN_WEIGHT, Examples, pack_examples, pack_method
from suggestmine.reproduce.acts.status_cases import (
    Case,
    cases_from_acts,
    status_cases,
    with_several_answers,
)
from suggestmine.reproduce.acts.status_recipe import fit_statuses
from suggestmine.reproduce.acts.status_scores import StatusScores, compare_with_rules
from suggestmine.reproduce.acts.tables import pack_tables, status_tables, table
from suggestmine.reproduce.acts.vector_cache import CachedEmbedder, cached_model

LAYERS = 2  # of the encoder's six


def rebuild(data: Path, exports: Path, output: Path) -> None:
    check_pack_target(output)
    qatar, leda = corpora.qatar_living(data).test, corpora.leda(data)
    exported = corpora.exported_threads(exports)
    sources, cases = corpora.model_labelled(data, exported), status_cases(exported)
    voted, tests = with_several_answers(exported, sources), [c for c in cases if c.is_test]
    unseen = [*qatar, *leda, *voted.test, *(case.thread for case in tests)]
    examples = pack_examples(sources, unseen)
    unseen += [thread for split in sources.values() for thread in split.test]
    kept = {t.thread_id: t for t in corpora.without_texts((c.thread for c in cases), unseen)}
    cases = [
        replace(c, thread=kept[c.thread.thread_id]) for c in cases if c.thread.thread_id in kept
    ]

    parameters = fit_pack(examples, cases, corpora.without_texts(voted.train, unseen))
    model = cached_model(output.name, parameters)
    scores = score_pack(model, sources, qatar, leda)
    statuses = compare_with_rules(parameters, tests, voted.test)
    save_acts(parameters, output, _card(output.name, examples, len(cases), scores, statuses))


def fit_pack(examples: Examples, cases: Sequence[Case], voted: Sequence[Thread]) -> Parameters:
    threads = [*examples.threads, *(case.thread for case in cases), *voted]
    texts = sorted({k for t in threads for excerpt in read_excerpt(t) for k in excerpt.key_texts()})
    early = CachedEmbedder(LAYERS)
    shortcut = Shortcut.fit(LAYERS, early.embed(texts), CachedEmbedder().embed(texts))
    embedder, method = ShortcutEmbedder(early, shortcut), pack_method(METHODS[DEFAULT_METHOD])
    parameters, _ = fit_acts(examples.threads, method, embedder, examples.weights)
    real, written = [*cases, *cases_from_acts(examples.real)], cases_from_acts(examples.written)
    weights = [1.0] * len(real) + [WRITTEN_WEIGHT] * len(written)
    statuses = fit_statuses(parameters, real + written, weights, voted, embedder)
    return replace(parameters, shortcut=shortcut, statuses=statuses)


def _card(
    name: str,
    examples: Examples,
    cases: int,
    scores: PackScores,
    statuses: Mapping[str, StatusScores],
) -> str:
    def row(source: str, threads: Sequence[Thread], terms: str) -> list[object]:
        counts = Counter(gold.acts[0] for gold in gold_of(threads))
        return [source, len(threads), *(counts[act] for act in ACTS), terms]

    chat = [t for t in examples.real if t.thread_id.startswith(f"{corpora.MOLWENI}/")]
    sites = [t for t in examples.real if not t.thread_id.startswith(f"{corpora.MOLWENI}/")]
    data = [
        row("Stack Exchange: Quantum Computing, History Meta", sites, "CC BY-SA, by their users"),
        row("Molweni (Li et al. 2020): Ubuntu chat", chat, "Apache-2.0"),
        row("Model-written support threads", examples.written, "MIT"),
    ]
    return f"""# {name}

A suggestmine pack that labels the posts of English threads with six dialogue acts, and feedback
with its outcome. It is a second-order HMM whose emissions are a linear model over the first
{LAYERS} layers of the frozen encoder `{DEFAULT_ENCODER.name}`, hashed n-grams
and structural features. Further linear models, on top of the acts, give each post's effect on its
thread's status, rank the solutions and pick the summary's sentences.

## Training data

Every post is model-labelled, and the pack holds none of their text. Counts are of main acts.
Threads with clarifications were sought out, so those acts are commoner here than in most forums.

{table(["Source", "Threads", *ACTS, "Terms"], data)}

Statuses and summaries were also learned from {cases:,} more model-labelled threads of those two
sites and of French Language Meta (CC BY-SA, by their users), and the ranking of solutions from
the three sites' own votes and accepted answers.

## Figures

No test thread was trained on. Qatar Living and LEDA carry their authors' own labels, and the pack
was trained on neither, though Qatar Living's development threads guided its settings and the
model-written threads.

{pack_tables(scores)}

{status_tables(statuses)}
"""
