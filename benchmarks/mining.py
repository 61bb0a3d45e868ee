"""Speed, memory and accuracy of mining, beside its peers, and how it scales."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from processes import Measured, run_python, run_suggestmine

from suggestmine import predict
from suggestmine.metrics import binary_scores
from suggestmine.readers import read
from suggestmine.reproduce import datasets
from suggestmine.suggestions.examples import Example

_PEERS = {
    "pipeline": "`transformers` pipeline, batch 32",
    "fastembed": "fastembed, int8 ONNX, batch 32",
    "fasttext": "fastText",
}
_ENGLISH = ("--languages", "english")  # as where the multilingual encoder was never fetched
_REVIEWS = 10_000
_REVIEW_EXPORTS = ("app_reviews", "clothing/reviews.csv", "skytrax")
_PIPELINE_SAMPLE = 15  # it takes every nth sentence, or a round would last five minutes
_ROUNDS = 3  # the contenders take turns, so that a slow spell of the machine hits them all


class _Row(NamedTuple):
    name: str
    rate: float
    megabytes: float
    accuracy: str


def side_by_side(data: Path) -> Iterator[str]:
    rounds = [[*_peers(data), *_ours(data)] for _ in range(_ROUNDS)]
    pipeline = median(rows[0].rate for rows in rounds)
    yield "| Run | Sentences a second | Times the pipeline | Peak MB | F1 | Average precision |"
    yield "|---|---|---|---|---|---|"
    for runs in zip(*rounds, strict=True):
        rates = [run.rate for run in runs]
        speed = f"{median(rates):,.0f} ({min(rates):,.0f} to {max(rates):,.0f})"
        cost = f"{median(rates) / pipeline:.1f} | {max(run.megabytes for run in runs):,.0f}"
        yield f"| {runs[0].name} | {speed} | {cost} | {runs[0].accuracy} |"


def _peers(data: Path) -> Iterator[_Row]:
    tests = datasets.odsm_test(data)
    for peer, name in _PEERS.items():
        every = _PIPELINE_SAMPLE if peer == "pipeline" else 1
        run = run_python(Path(__file__).with_name("peers.py"), peer, data, every)
        result = json.loads(run.output.strip().splitlines()[-1])
        scores = result["scores"]
        accuracy = (
            _accuracy(tests, np.array(scores) >= 0.5, scores) if scores else "untrained | untrained"
        )
        yield _Row(name, result["rate"], run.megabytes, accuracy)


def _ours(data: Path) -> Iterator[_Row]:
    texts = [example.text for example in datasets.odsm_training(data)]
    _mine(texts[:10])  # assembles the models, if this is the first run
    with tempfile.TemporaryDirectory() as folder:
        file = _write(Path(folder, "sentences.jsonl"), texts)
        commands = {
            "mine": ["mine", file, "-o", Path(folder, "fast")],
            "mine --languages english": ["mine", file, "-o", Path(folder, "en"), *_ENGLISH],
            "predict": ["predict", file],
            "mine --thorough": ["mine", file, "-o", Path(folder, "thorough"), "--thorough"],
        }
        for name, command in commands.items():
            run = run_suggestmine(*command)
            accuracy = _our_accuracy(data, thorough="--thorough" in command)
            yield _Row(f"`{name}`, whole", len(texts) / run.seconds, run.megabytes, accuracy)


@cache
def _our_accuracy(data: Path, *, thorough: bool) -> str:
    tests = datasets.odsm_test(data)
    found = predict([e.text for e in tests], prevalence=0.5, thorough=thorough)
    return _accuracy(tests, [p.suggestion for p in found], [p.score for p in found])


def beside_bertopic(data: Path) -> Iterator[str]:
    """Both on the same real reviews, from a file to groups."""
    exports = data.resolve().parent / "exports"
    records = read([exports / name for name in _REVIEW_EXPORTS])
    texts = list(islice(("\n".join(p.text for p in r.passages) for r in records), _REVIEWS))
    _mine(texts[:10])  # assembles the models, if this is the first run
    ours, english = _mine(texts), _mine(texts, *_ENGLISH)
    with tempfile.TemporaryDirectory() as folder:
        file = _write(Path(folder, "in.jsonl"), texts)
        peer = run_python(Path(__file__).with_name("topics.py"), file)
    yield (
        f"- {len(texts):,} reviews: `mine` {ours.seconds:.0f} s, {ours.megabytes:,.0f} MB; "
        f"in English only {english.seconds:.0f} s, {english.megabytes:,.0f} MB; "
        f"BERTopic {peer.seconds:.0f} s, {peer.megabytes:,.0f} MB; "
        f"{peer.seconds / ours.seconds:.1f} times as fast"
    )


def scaling(data: Path) -> Iterator[str]:
    """Reviews of two sentences each. The pairs all differ, but sentences recur and are scored
    once, so the larger run shows memory better than time; `side_by_side` has no repeats."""
    texts = [example.text for example in datasets.odsm_training(data)]
    random = np.random.default_rng(0)
    reviews = [f"{texts[a]} {texts[b]}" for a, b in random.integers(len(texts), size=(50_000, 2))]
    _mine(texts[:10])  # assembles the models, if this is the first run
    yield f"- `--help`: {run_suggestmine('--help').seconds:.2f} s"
    sizes = {
        "10 sentences": texts[:10],
        "1,000 sentences": texts[:20_000:20],
        "10,000 sentences": texts[:20_000:2],
    }
    for name, part in (sizes | {"50,000 reviews": reviews}).items():
        run = _mine(part)
        yield f"- `mine`, {name}: {run.seconds:.1f} s, {run.megabytes:,.0f} MB"


def _mine(texts: Iterable[str], *flags: str) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        return run_suggestmine(
            "mine", _write(Path(folder, "in.jsonl"), texts), "-o", Path(folder, "out"), *flags
        )


def _write(path: Path, texts: Iterable[str]) -> Path:
    path.write_text("".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in enumerate(texts)))
    return path


def _accuracy(tests: Sequence[Example], said: Sequence[bool], scores: Sequence[float]) -> str:
    """Means over ODSM's four test sets."""
    truth, domains = np.array([e.suggestion for e in tests]), np.array([e.domain for e in tests])
    each = [
        binary_scores(truth[inside], np.array(said)[inside], np.array(scores)[inside])
        for inside in (domains == domain for domain in datasets.DOMAINS)
    ]
    f1, precision = np.mean([(s.f1.value, s.average_precision.value) for s in each], axis=0)
    return f"{f1:.3f} | {precision:.3f}"
