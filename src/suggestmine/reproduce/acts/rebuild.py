"""Train the `acts` pack, and write its card."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from suggestmine.acts import ActModel
from suggestmine.acts.labels import ACTS, gold_of
from suggestmine.acts.methods import DEFAULT_METHOD, METHODS
from suggestmine.acts.training import fit_acts, save_acts
from suggestmine.encoder.locating import DEFAULT_ENCODER
from suggestmine.encoder.packs import check_pack_target
from suggestmine.records import Thread
from suggestmine.reproduce.acts import corpora
from suggestmine.reproduce.acts.pack_scores import PackScores, score_pack
from suggestmine.reproduce.acts.recipe import Examples, pack_examples, pack_method
from suggestmine.reproduce.acts.tables import pack_tables, table
from suggestmine.reproduce.acts.vector_cache import CachedEmbedder


def rebuild(data: Path, exports: Path, output: Path) -> None:
    check_pack_target(output)
    qatar, leda = corpora.qatar_living(data).test, corpora.leda(data)
    sources, embedder = corpora.model_labelled(data, exports), CachedEmbedder()
    examples, method = pack_examples(sources, [*qatar, *leda]), pack_method(METHODS[DEFAULT_METHOD])
    parameters, _ = fit_acts(examples.threads, method, embedder, examples.weights)
    scores = score_pack(ActModel(output.name, "", parameters, embedder), sources, qatar, leda)
    save_acts(parameters, output, _card(output.name, examples, scores))


def _card(name: str, examples: Examples, scores: PackScores) -> str:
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
with its outcome. It is a second-order HMM whose emissions are a linear model over the frozen
encoder `{DEFAULT_ENCODER.name}`, hashed n-grams and structural features.

## Training data

Every post is model-labelled, and the pack holds none of their text. Counts are of main acts.
Threads with clarifications were sought out, so those acts are commoner here than in most forums.

{table(["Source", "Threads", *ACTS, "Terms"], data)}

## Figures

No test thread was trained on. Qatar Living and LEDA carry their authors' own labels, and the pack
was trained on neither, though Qatar Living's development threads guided its settings and the
model-written threads.

{pack_tables(scores)}
"""
