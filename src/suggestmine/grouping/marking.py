"""Mentions under keys that hold wherever the same words are said again."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from suggestmine.encoder.weights import Floats
from suggestmine.text.normalise import wording_of

if TYPE_CHECKING:  # rendering a report needs no runtime
    from suggestmine.grouping.needs_model import NeedsModel

NATURES = WISH, FAULT = ("wish", "fault")
_LEAST_SURENESS = 0.3  # for a further mention: on validation data, nine in ten below it are wrong


class Marked(NamedTuple):
    key: str
    phrase: str
    wish: float
    sureness: float
    vector: Floats


def mark(model: "NeedsModel", sentences: Sequence[str]) -> list[list[Marked]]:
    """Each sentence's mentions. The main one comes first, and its key is the sentence's wording."""
    marked = []
    for sentence, mentions in zip(sentences, model.mentions(sentences), strict=True):
        wording = wording_of(sentence)
        own: dict[str, Marked] = {}
        for mention in sorted(mentions, key=lambda mention: -mention.sureness):
            phrase = sentence[mention.start : mention.end]
            said = wording_of(phrase)
            if said not in own and (not own or mention.sureness >= _LEAST_SURENESS):
                key = f"{wording}-{said[:8]}" if own else wording
                own[said] = Marked(key, phrase, mention.wish, mention.sureness, mention.vector)
        marked.append(list(own.values()))
    return marked


def span_of(phrase: str | None, sentence: str) -> tuple[int, int]:
    """Where the phrase stands in a sentence of its wording, in whatever case and punctuation."""
    if phrase and (start := sentence.find(phrase)) >= 0:
        return start, start + len(phrase)
    letters = r"[\W_]*".join(filter(str.isalnum, phrase or ""))
    match = letters and re.search(letters, sentence, re.IGNORECASE)
    return match.span() if match else (0, len(sentence))


def nature_of(wish: float) -> str:
    return WISH if wish >= 0.5 else FAULT
