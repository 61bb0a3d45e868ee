"""Vectors for what the user types, in the space of a workspace's mentions."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from suggestmine.encoder.runtime import RunOptions
from suggestmine.encoder.weights import Floats
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.routing import MULTILINGUAL
from suggestmine.text.language import ENGLISH, UNDETERMINED, identify_languages
from suggestmine.workspace.record_languages import count_languages
from suggestmine.workspace.store import Database, get_setting


def embed_typed(db: Database, english: NeedsModel, texts: Sequence[str]) -> Floats:
    """In any language, where the workspace uses the multilingual pack."""
    if not get_setting(db, "is_multilingual"):
        return english.embed(texts)
    # She may type in any of the workspace's languages, however few of its records do.
    company = dict.fromkeys(count_languages(db), 1)
    codes = [language.code for language in identify_languages(texts, company)]
    models = [english if code in (ENGLISH, UNDETERMINED) else _multilingual() for code in codes]
    return np.vstack([model.embed([text]) for model, text in zip(models, texts, strict=True)])


@cache
def _multilingual() -> NeedsModel:
    return NeedsModel(MULTILINGUAL, RunOptions(offline=True))  # typing never starts a download
