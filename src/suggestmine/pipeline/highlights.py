"""Keep the model's attention for the quotes that the report leads with."""

from collections.abc import Sequence

from suggestmine.explain.attention import word_attention
from suggestmine.suggestions.classifier import Classifier
from suggestmine.workspace import attention
from suggestmine.workspace.store import Database


def store_attention(db: Database, classifiers: Sequence[Classifier], first_new: int | None) -> None:
    """Sentences from the key `first_new` on were scored in this run."""
    wanted = attention.deserving_attention(db)
    if first_new:
        attention.keep_only(db, wanted, before=first_new)
    missing = attention.without_attention(db, wanted)
    for fingerprint, classifier in {each.fingerprint: each for each in classifiers}.items():
        if not (own := [row for *row, scored_by in missing if scored_by == fingerprint]):
            continue
        ids, texts, contexts = zip(*own, strict=True)
        asked = contexts if classifier.rules.reads_context else [None] * len(texts)
        weights = word_attention(classifier.runtime, texts, asked)
        attention.store_attention(db, zip(ids, weights, strict=True))
