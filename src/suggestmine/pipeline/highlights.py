"""Keep the model's attention for the quotes that the report leads with."""

from suggestmine.explain.attention import word_attention
from suggestmine.suggestions.classifier import Classifier
from suggestmine.workspace import attention
from suggestmine.workspace.store import Database


def store_attention(db: Database, classifier: Classifier, *, afresh: bool) -> None:
    if afresh:
        attention.forget_attention(db)
    if wanted := attention.wanting_attention(db):
        ids, texts, contexts = zip(*wanted, strict=True)
        asked = contexts if classifier.rules.reads_context else [None] * len(texts)
        weights = word_attention(classifier.runtime, texts, asked)
        attention.store_attention(db, zip(ids, weights, strict=True))
