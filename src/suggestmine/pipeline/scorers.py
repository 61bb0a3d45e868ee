"""Where the scoring stage runs."""

from suggestmine.pipeline.scoring import Scorer, score_batch
from suggestmine.suggestions.classifier import Classifier
from suggestmine.workspace.resume import ResumeCache


def make_scorer(classifier: Classifier, cache: ResumeCache | None, ray: str | None) -> Scorer:
    if ray is None:
        return lambda batches: (score_batch(classifier, batch, cache) for batch in batches)
    from suggestmine.pipeline.ray_scoring import RayScorer

    return RayScorer(ray, classifier, cache)
