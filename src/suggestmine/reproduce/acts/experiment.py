"""`reproduce acts`: every method on Qatar Living and on our six acts, and the shipped pack."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from suggestmine.acts import ActScores
from suggestmine.acts.methods import METHODS
from suggestmine.acts.storage import TASK, read_parameters
from suggestmine.encoder.packs import load_pack
from suggestmine.errors import require_extra
from suggestmine.files import write_text
from suggestmine.progress import QUIET, Progress
from suggestmine.reproduce.acts import corpora, tables
from suggestmine.reproduce.acts.comparison import Comparison, Test
from suggestmine.reproduce.acts.corpora import Split
from suggestmine.reproduce.acts.curve import learning_curve, plot_curve
from suggestmine.reproduce.acts.pack_scores import held_out, score_pack
from suggestmine.reproduce.acts.recipe import Examples, pack_examples, pack_method
from suggestmine.reproduce.acts.status_cases import status_cases, with_several_answers
from suggestmine.reproduce.acts.status_scores import compare_with_rules
from suggestmine.reproduce.acts.vector_cache import CachedEmbedder, cached_model

_SHARES, _SEEDS = (0.01, 0.02, 0.05, 0.1, 0.25, 1.0), 3
_QUICK_SHARES, _QUICK_THREADS = (0.25, 1.0), 8
_SIX_ACT_METHODS = {
    **METHODS,
    "encoder, first order": replace(METHODS["encoder"], order=1),
    "hmm, second order": replace(METHODS["hmm"], order=2),
}


def run(
    data: Path,
    output: Path,
    *,
    exports: Path | None = None,
    quick: bool = False,
    progress: Progress = QUIET,
) -> None:
    """Write `acts.md`, `acts.json` and `acts-curve.png`. `exports` defaults to beside `data`."""
    require_extra("reproduce", "matplotlib")
    qatar, leda = corpora.qatar_living(data), corpora.leda(data)
    exported = corpora.exported_threads(exports or data.parent / "exports")
    sources = corpora.model_labelled(data, exported)
    cases = [case for case in status_cases(exported) if case.is_test]
    voted = with_several_answers(exported, sources).test
    examples = pack_examples(sources, [*qatar.test, *leda])
    if quick:
        few = _QUICK_THREADS
        qatar, leda = Split(qatar.train[: 4 * few], qatar.test[:few]), leda[:few]
        cases, voted = cases[:few], voted[:few]
        sources = {name: Split(s.train, s.test[: few // 2]) for name, s in sources.items()}
        examples = replace(examples, threads=examples.threads[::64], weights=examples.weights[::64])
    output.mkdir(parents=True, exist_ok=True)
    embedder = CachedEmbedder()

    shares, seeds = (_QUICK_SHARES, 1) if quick else (_SHARES, _SEEDS)
    points = learning_curve(qatar, shares, seeds, embedder, progress)
    methods = _compare_methods(examples, Test(held_out(sources), embedder), embedder, progress)
    pack = load_pack("acts", TASK)
    parameters = read_parameters(pack)
    scores = score_pack(cached_model(pack.name, parameters), sources, qatar.test, leda)
    statuses = compare_with_rules(parameters, cases, voted)

    plot_curve(points, output / "acts-curve.png")
    results = {
        "quick": quick,
        "qatar_living": [asdict(point) for point in points],
        "six_acts": {name: asdict(result) for name, result in methods.items()},
        "pack": {"fingerprint": pack.fingerprint, **asdict(scores)},
        "statuses": {name: asdict(result) for name, result in statuses.items()},
    }
    write_text(output / "acts.json", json.dumps(results) + "\n")
    sections = [
        "# Dialogue acts: results",
        "Written by `suggestmine reproduce acts`."
        + (" This was a quick run on a few threads: its figures mean nothing." if quick else ""),
        "## Qatar Living",
        f"The official three classes, on {len(qatar.test):,} test threads. Partial shares are "
        f"means of {seeds} draws from {len(qatar.train):,} training threads.",
        "![Macro-F1 against the share of threads labelled](acts-curve.png)",
        tables.curve_tables(points),
        "With every training thread labelled:",
        tables.per_act_table("Method", {p.method: p.scores for p in points if p.share == 1}),
        "## Our six acts",
        "Each method trained on the `acts` pack's threads, and scored on its model-labelled test.",
        tables.per_act_table("Method", methods),
        "The shipped pack's figures are in its card, and in `acts.json`.",
    ]
    write_text(output / "acts.md", "\n\n".join(sections) + "\n")
    progress.say(f"Wrote acts.md, acts.json and acts-curve.png in {output}.")


def _compare_methods(
    examples: Examples, test: Test, embedder: CachedEmbedder, progress: Progress
) -> dict[str, ActScores]:
    comparison, results = Comparison(examples.threads, test, embedder, progress), {}
    for done, (name, method) in enumerate(_SIX_ACT_METHODS.items(), 1):
        results[name], _ = comparison.score(pack_method(method), examples.weights)
        progress.step("Methods on six acts", done, len(_SIX_ACT_METHODS))
    return results
