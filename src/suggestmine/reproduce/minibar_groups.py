"""The `group` command against minibar's groups of English reviews."""

from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from suggestmine.encoder.runtime import RunOptions
from suggestmine.files import write_text
from suggestmine.pipeline.plain_texts import group_texts
from suggestmine.pipeline.routing import ENGLISH_ONLY, Router
from suggestmine.progress import Progress
from suggestmine.reproduce.packs.public_labels import APPS, minibar_groups
from suggestmine.suggestions.classifier import DEFAULT_MODEL

_PARTS = {"Feature requests": "feature_request", "Problem reports": "problem_report"}


def run(data: Path, output: Path, progress: Progress) -> None:
    router = Router(DEFAULT_MODEL, RunOptions(), ENGLISH_ONLY)
    lines = [f"| Adjusted Rand index | {' | '.join(APPS)} | Mean |", "|---" * (len(APPS) + 2) + "|"]
    for name, part in _PARTS.items():
        scores = []
        for app in APPS:
            texts, truth = zip(*minibar_groups(data, app, part), strict=True)
            scores.append(adjusted_rand_score(truth, group_texts(router, texts)))
        lines.append(f"| {name} | {' | '.join(f'{s:.3f}' for s in (*scores, np.mean(scores)))} |")
    progress.say("\n".join(lines))
    output.mkdir(parents=True, exist_ok=True)
    write_text(output / "groups.md", "\n".join(lines) + "\n")
