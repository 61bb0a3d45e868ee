"""The results as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from suggestmine.reproduce.datasets import DOMAINS
from suggestmine.reproduce.suggestions import published
from suggestmine.reproduce.suggestions.corpus import SEMEVAL_SETS
from suggestmine.reproduce.suggestions.measures import Figure, estimate
from suggestmine.reproduce.suggestions.plan import (
    ABLATIONS,
    COLUMNS,
    PACK_ROWS,
    POOLED,
    PUBLISHED_ROWS,
    ROWS,
    VARIANT_ROWS,
)
from suggestmine.reproduce.suggestions.results import CLAIMS, MEAN, Results

NOT_RUN = "not run"
_HEADINGS = [column.capitalize() for column in COLUMNS]
_COMPARED = {
    "own_f1": "F1, own decision",
    "calibrated_f1": "F1, calibrated",
    "average_precision": "Average precision",
}
_WORDS_SHOWN = 10


def markdown(results: Results, analysis: Mapping[str, Any] | None, quick: bool) -> str:
    sections = [
        "# Suggestion mining: results",
        "Written by `suggestmine reproduce suggestions`. Brackets hold 95% bootstrap intervals. "
        "A domain's F1 is the suggestion class's, and pooled F1 is support-weighted over five "
        "classes, unless a section says otherwise.",
        *(["**Quick subset: it checks the code, and its figures mean nothing.**"] if quick else []),
        "## The published table\n\nEach model's own decision; the published figure follows the /.",
        _main_table(results, "own", beside_published=True),
        "## With a calibrated threshold\n\nSet on validation data for balanced classes.",
        _main_table(results, "calibrated"),
        "## As the paper may have measured\n\nEach model's own decision, others reweighted to the "
        "paper's ratios, and F1 support-weighted in every column; the published figure follows "
        "the /.",
        _main_table(results, "own_paper", "weighted", beside_published=True),
        "## Claims\n\nPaired differences in the suggestion class. Bold: the interval excludes 0.",
        _claims(results),
        "## Ablations\n\nPooled models: suggestion-class figures, then the paired change from the "
        "row without the ablation.",
        _ablations(results),
        "## Packs\n\nOne pack for all columns, calibrated for a prevalence of 0.5, and 0.1 on "
        "SemEval A.",
        _packs(results),
        "## SAGE and attention",
        _analysis(analysis) if analysis else NOT_RUN,
    ]
    return "\n\n".join(sections) + "\n"


def _main_table(
    results: Results, rule: str, average: str = "f1", *, beside_published: bool = False
) -> str:
    lines = []
    for row in (*PUBLISHED_ROWS, *VARIANT_ROWS):
        cells = [
            _shown(_headline(results, row.name, column, rule, average))
            if column in row.columns or row.is_one_model
            else ""
            for column in COLUMNS
        ]
        if beside_published and row.name in published.F1:
            cells = [f"{c} / {p:.2f}" for c, p in zip(cells, published.F1[row.name], strict=True)]
        lines.append([row.title, *cells])
    return _table(["Method", *_HEADINGS], lines)


def _claims(results: Results) -> str:
    lines = [
        [
            ROWS[row].title,
            ROWS[rival].title,
            column,
            *(_change(results.difference(row, rival, column, name)) for name in _COMPARED),
        ]
        for row, rival in CLAIMS
        for column in (POOLED, MEAN)
        if column == POOLED or ROWS[row].columns == ROWS[rival].columns == COLUMNS
    ]
    return _table(["Method", "Against", "On", *_COMPARED.values()], lines)


def _ablations(results: Results) -> str:
    lines = []
    for base in dict.fromkeys(base for _, base in ABLATIONS):
        for row in (ROWS[base], *(row for row, own in ABLATIONS if own == base)):
            cells = []
            for measure in _COMPARED:
                figure = results.get(row.name, POOLED, measure)
                change = results.difference(row.name, base, POOLED, measure)
                if figure is None or change is None or row.name == base:
                    cells.append(_shown(figure))
                else:
                    cells.append(f"{figure[0]:.3f}, {_change(change)}")
            notes = results.notes.get((row.name, POOLED), {})
            counts = [
                f"{notes[n]:,}" if n in notes else "" for n in ("training_texts", "parameters")
            ]
            lines.append([row.title, *cells, *counts])
    return _table(["Method", *_COMPARED.values(), "Training texts", "Trained parameters"], lines)


def _packs(results: Results) -> str:
    targets = (*published.F1["transformer-discourse"], *published.SEMEVAL_WINNERS.values())
    lines = [
        [
            "Published, and SemEval-2019's winners",
            *(f"{f1:.3f}".removesuffix("0") for f1 in targets),
        ]
    ]
    for row in PACK_ROWS:
        cells = [
            _shown(_headline(results, row.name, column, "calibrated"))
            if row.name != "semeval-b" or column == row.name
            else ""
            for column in (*COLUMNS, *SEMEVAL_SETS)
        ]
        lines.append([row.title, *cells])
    return _table(["Pack", *_HEADINGS, "SemEval A", "SemEval B"], lines)


def _analysis(analysis: Mapping[str, Any]) -> str:
    words, counts = [], []
    for domain in DOMAINS:
        own = analysis[domain]
        lists = (*own["sage_words"].values(), own["attention_words"])
        words.append([domain, *(", ".join(found[:_WORDS_SHOWN]) for found in lists)])
        figures = (*own["published_words_found"].values(), *own["overlap"].values())
        counts.append([domain, *map(str, figures)])
    count_headings = [
        "Published words in SAGE's top 50, all text",
        "The same, suggestions",
        "Shared by SAGE (suggestions) and attention, top 50",
        "Expected at random",
        "p",
        "Shared if attention were even",
    ]
    return "\n\n".join(
        [
            _table(["Domain", "SAGE, all text", "SAGE, suggestions", "Attention"], words),
            _table(["Domain", *count_headings], counts),
            "![Each domain's words, sized by attention](clouds.png)",
        ]
    )


def _headline(
    results: Results, row: str, column: str, rule: str, average: str = "f1"
) -> Figure | None:
    return results.get(row, column, f"{rule}_{'weighted' if column == POOLED else average}")


def _shown(figure: Figure | None) -> str:
    return NOT_RUN if figure is None else str(estimate(figure))


def _change(figure: Figure | None) -> str:
    if figure is None:
        return NOT_RUN
    change = estimate(figure)
    text = f"{change.value:+.3f} ({change.low:+.3f} to {change.high:+.3f})"
    return f"**{text}**" if change.low > 0 or change.high < 0 else text


def _table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(
        f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *lines)
    )
