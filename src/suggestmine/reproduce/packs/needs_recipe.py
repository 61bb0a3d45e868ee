"""The `needs` pack: trained on our sets, with its closeness fitted on three that are held out."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from suggestmine.encoder.embedder import unit_rows
from suggestmine.encoder.packs import write_pack
from suggestmine.grouping.assignment import Candidate, Closeness, assign_groups
from suggestmine.grouping.marking import mark
from suggestmine.grouping.need_sets import NeedSet, sets_without
from suggestmine.grouping.needs_model import TASK, NeedsModel
from suggestmine.grouping.titles import StockTitles
from suggestmine.progress import Progress
from suggestmine.reproduce.needs.pairing import paired_f1, records_by_name
from suggestmine.reproduce.packs.general import texts_of_tests
from suggestmine.reproduce.packs.need_labels import labelled_sets, plain_titles, written_sets
from suggestmine.reproduce.packs.own_labels import Sources, written_sentences
from suggestmine.reproduce.packs.student_texts import student_variants
from suggestmine.reproduce.packs.title_labels import fit_title_weights
from suggestmine.train.needs_distilling import add_needs_student, add_spread
from suggestmine.train.needs_stock import gather_stock
from suggestmine.train.needs_training import NeedsSettings, train_needs

HELD_OUT = ("ebay", "garmin", "trust_c")
_CENTRING = 0.5
_FLOORS = np.arange(0.35, 0.71, 0.025).round(3).tolist()
_NEEDS_SCORED = 40  # with only the top ten, three sets barely tell floors apart
_STUDENT_VARIANTS, _STUDENT_CHARS, _FINDINGS_FOR_SPREAD = 300_000, 250, 4000


def train(sources: Sources, output: Path, progress: Progress) -> None:
    training, validation = needs_data(sources)
    train_needs(training, output, NeedsSettings(), progress)
    finish(output, training, validation)
    findings = [sentence.text for own in training for sentence in own.sentences if sentence.marks]
    add_needs_student(output, _student_texts(sources, findings, validation), progress)
    add_spread(output, Random(0).sample(findings, _FINDINGS_FOR_SPREAD))


def needs_data(sources: Sources) -> tuple[list[NeedSet], list[NeedSet]]:
    """(training, validation)"""
    real = labelled_sets(sources)
    validation = [own for own in real if own.name in HELD_OUT]
    training = [*(own for own in real if own.name not in HELD_OUT), *written_sets()]
    return sets_without(training, texts_of_tests(sources)), validation


def _student_texts(sources: Sources, findings: list[str], held: Sequence[NeedSet]) -> list[str]:
    written = [example.text for example in written_sentences() if example.kind != "none"]
    held_out = [*texts_of_tests(sources), *(s.text for own in held for s in own.sentences)]
    variants = student_variants(sources, [(text, None) for text in findings + written], held_out)
    variants.seeds = [(text, None) for text, _ in variants.seeds if len(text) < _STUDENT_CHARS]
    return [text for text, _ in (*variants.real(), *variants.draw(_STUDENT_VARIANTS))]


def finish(pack: Path, training: Sequence[NeedSet], validation: Sequence[NeedSet]) -> None:
    model = NeedsModel(pack)
    stock, weights = gather_stock(model, training, plain_titles())
    titles = StockTitles(
        stock["titles"], unit_rows(weights["titles"].astype(np.float32)), stock["prices"], []
    )
    settings = {
        "closeness": {"centring": _CENTRING, "floor": _fit_closeness(model, validation).floor},
        "title_weights": fit_title_weights(model, titles, [*training, *validation]),
        "stock": stock,
    }
    card = Path(__file__).with_name("needs_card.md").read_text(encoding="utf-8")
    weights = model.pack.weights() | weights
    write_pack(
        pack, task=TASK, encoder=model.pack.encoder, settings=settings, weights=weights, card=card
    )


def _fit_closeness(model: NeedsModel, sets: Sequence[NeedSet]) -> Closeness:
    scores = np.zeros(len(_FLOORS))
    for own in sets:
        sentences = [sentence for sentence in own.sentences if sentence.marks]
        needs = records_by_name((m.need, s.record) for s in sentences for m in s.marks)
        found = zip(sentences, mark(model, [s.text for s in sentences]), strict=True)
        records, vectors = zip(*((s.record, m.vector) for s, ms in found for m in ms), strict=True)
        candidates = [Candidate(str(number)) for number in range(len(records))]
        for place, floor in enumerate(_FLOORS):
            groups = assign_groups(candidates, np.array(vectors), Closeness(_CENTRING, floor))
            members = records_by_name(zip(groups, records, strict=True))
            scores[place] += paired_f1(needs, members, _NEEDS_SCORED)
    # Scores jump by chance from floor to floor, so take the top of a parabola through them all.
    curve, slope, _ = np.polyfit(_FLOORS, scores, 2)
    return Closeness(_CENTRING, round(float(-slope / (2 * curve)), 3))
