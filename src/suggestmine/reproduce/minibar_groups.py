"""Grouping against minibar's groups of English feature requests, each app held out in turn."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from suggestmine.encoder.embedder import Embedder, unit_rows
from suggestmine.encoder.runtime import Feed
from suggestmine.encoder.weights import Floats
from suggestmine.files import write_text
from suggestmine.grouping.assignment import (
    Closeness,
    Request,
    assign_groups,
    request_vectors,
)
from suggestmine.progress import Progress
from suggestmine.reproduce.packs.public_labels import APPS, minibar_groups
from suggestmine.suggestions.classifier import Classifier
from suggestmine.text.normalise import wording_of

_REQUESTS, _PROBLEMS = "feature_request", "problem_report"
_FLOORS = np.arange(0.2, 0.61, 0.025).round(3).tolist()
_MEANING_ALONE = [Closeness(0.0, floor, 0.0) for floor in _FLOORS]
_WITH_WORDS = [Closeness(share, floor) for share, floor in product((0.3, 0.4, 0.5), _FLOORS[:10])]


class _AdaptedEmbedder(Embedder):
    """The same mean over tokens, with the pack's adapters switched on."""

    def __init__(self, classifier: Classifier) -> None:
        self._runtime = classifier.runtime

    def embed(self, texts: Sequence[str]) -> Floats:
        def token_sums(feed: Feed) -> Floats:
            for stage in self._runtime.stages:
                feed = {"states": stage.run(["states_out"], feed)[0]}
            return feed["states"].sum(axis=1)

        windows = [window for window in self._runtime.windower.windows(texts) if not window.first]
        rows, sums = zip(*self._runtime.map(token_sums, windows), strict=True)
        return unit_rows(np.concatenate(sums)[np.argsort(np.concatenate(rows))])


def run(data: Path, output: Path, progress: Progress) -> None:
    classifier, plain = Classifier(), Embedder()
    truth, whole, weighed, strongest = {}, {}, {}, {}
    for part in product(APPS, (_REQUESTS, _PROBLEMS)):
        texts, truth[part] = zip(*minibar_groups(data, *part), strict=True)
        keyed = list(zip(map(wording_of, texts), classifier.weighed_sentences(texts), strict=True))
        whole[part] = [Request(wording_of(text), [(text, 1.0)]) for text in texts]
        weighed[part] = [Request.of(key, sentences) for key, sentences in keyed]
        strongest[part] = [Request.of(key, [max(s, key=lambda one: one[1])]) for key, s in keyed]
    variants = {
        "Whole review": (whole, plain, _MEANING_ALONE),
        "Strongest sentence": (strongest, plain, _MEANING_ALONE),
        "Sentences by weight, adapters on": (weighed, _AdaptedEmbedder(classifier), _MEANING_ALONE),
        "Sentences by weight, adapters off": (weighed, plain, _MEANING_ALONE),
        "The same, with rare words and cohesion (the product)": (weighed, plain, _WITH_WORDS),
    }
    lines = [f"| Vectors | {' | '.join(APPS)} | Mean |", "|---" * (len(APPS) + 2) + "|"]
    for name, (requests, embedder, grid) in variants.items():
        scores = {}
        for part, own in requests.items():
            if requests is whole:  # with none of the product's cutting
                vectors = embedder.embed([request.phrases[0][0] for request in own])
            else:
                vectors = request_vectors(embedder, own)
            found = (assign_groups(own, vectors, closeness) for closeness in grid)
            scores[part] = np.array([adjusted_rand_score(truth[part], groups) for groups in found])
        held_out = [
            scores[app, _REQUESTS][np.argmax(sum(s for (a, _), s in scores.items() if a != app))]
            for app in APPS
        ]
        cells = " | ".join(f"{score:.3f}" for score in (*held_out, np.mean(held_out)))
        lines.append(f"| {name} | {cells} |")
        progress.say(f"{lines[-1]} Best over all apps: {grid[np.argmax(sum(scores.values()))]}")
    output.mkdir(parents=True, exist_ok=True)
    write_text(output / "groups.md", "\n".join(lines) + "\n")
