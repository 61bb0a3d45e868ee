"""Fit the weights that choose a title, on titles that were judged for our labelled needs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from suggestmine.grouping.need_sets import NeedSet
from suggestmine.grouping.needs_model import Mention, NeedsModel
from suggestmine.grouping.titles import Member, StockTitles, Title, title_options
from suggestmine.reproduce.packs.own_labels import LABELS, label_rows
from suggestmine.text.normalise import wording_of

_MIN_MEMBERS = 4


def fit_title_weights(
    model: NeedsModel, stock: StockTitles, sets: Sequence[NeedSet]
) -> list[float]:
    rows = label_rows(LABELS / "needs" / "judged-titles.tsv")
    verdicts = {(row["set"], row["need"], row["title"]): row["is_good"] == "1" for row in rows}
    names = {row["set"] for row in rows}
    judged = [
        (measures, verdicts[key])
        for own in sets
        if own.name in names
        for need, _, options in options_by_need(model, stock, own)
        for title, measures in options.items()
        if (key := (own.name, need, wording_of(title.text))) in verdicts
    ]
    fitted = LogisticRegression(C=30, max_iter=1000).fit(*zip(*judged, strict=True))
    return fitted.coef_[0].round(3).tolist()


def options_by_need(
    model: NeedsModel, stock: StockTitles, own: NeedSet
) -> Iterator[tuple[str, list[Member], dict[Title, list[float]]]]:
    """As for a new provider: with the model's spans, and without the set's own titles."""
    titles = {need.title for need in own.needs.values()}
    kept = [row for row, text in enumerate(stock.texts) if text not in titles]
    others = replace(stock, texts=[stock.texts[row] for row in kept], vectors=stock.vectors[kept])
    sentences = [sentence for sentence in own.sentences if sentence.marks]
    by_need: dict[str, dict[str, Mention]] = defaultdict(dict)
    for sentence, found in zip(sentences, model.mentions([s.text for s in sentences]), strict=True):
        for mention in found:
            for start, end, need in sentence.marks:
                if start < mention.end and mention.start < end:
                    by_need[need][sentence.text[mention.start : mention.end]] = mention
    for need, mentions in by_need.items():
        if len(mentions) >= _MIN_MEMBERS:
            members = [Member(phrase, m.sureness, 1) for phrase, m in mentions.items()]
            vectors = np.array([mention.vector for mention in mentions.values()])
            yield need, members, title_options(members, vectors, others)
