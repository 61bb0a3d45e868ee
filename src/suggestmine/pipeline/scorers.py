"""Where the scoring stage runs."""

from collections.abc import Sequence

from suggestmine.pipeline.scoring import Scorer, score_batch
from suggestmine.suggestions.classifier import Classifier
from suggestmine.workspace.resume import ResumeCache


def make_scorer(
    classifiers: Sequence[Classifier], cache: ResumeCache | None, ray: str | None
) -> Scorer:
    """`classifiers` may grow while it works."""
    if ray is None:
        return lambda batches: (score_batch(classifiers, batch, cache) for batch in batches)
    from suggestmine.pipeline.ray_scoring import RayScorer

    return RayScorer(ray, classifiers, cache)
