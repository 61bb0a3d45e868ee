"""The `general` pack: trained only on what firms may use."""

import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

from suggestmine.progress import Progress
from suggestmine.reproduce import datasets
from suggestmine.reproduce.packs import public_labels
from suggestmine.reproduce.packs.figures import add_to_card
from suggestmine.reproduce.packs.need_labels import labelled_paths, texts_of_test_sets, written_sets
from suggestmine.reproduce.packs.own_labels import (
    KIND_OF_LETTER,
    LABELS,
    Sources,
    label_rows,
    labelled_sentences,
    written_sentences,
)
from suggestmine.reproduce.packs.review_labels import with_review_labels
from suggestmine.reproduce.packs.run_ons import run_ons
from suggestmine.reproduce.packs.student_texts import student_variants
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.examples import Example, without
from suggestmine.text.sentences import split_sentences
from suggestmine.train.distilling import add_student
from suggestmine.train.pack_training import train_pack
from suggestmine.train.settings import TrainSettings
from suggestmine.train.splitting import split

*TRAINING_APPS, UNSEEN_APP = public_labels.APPS
SETTINGS = TrainSettings(
    oversampling="none", adapter_width=64, learning_rate=1.5e-4, epochs=3, prevalence=0.1
)
_ONE_WRITTEN_NEED_IN, _REHEARSED, _RUN_ONS = 2, 10_000, 2000
_VARIANTS_PER_ROUND = 300_000


def train_general(sources: Sources, output: Path, progress: Progress) -> None:
    training, validation, tests = general_data(sources)
    first = output.with_name(f"{output.name}.first")
    if not first.exists():
        train_pack(training, first, SETTINGS, progress, validation=validation, test_texts=tests)
    # One more pass, over a sample and over what it misses most: run-ons and terse answers.
    last = [*Random(0).sample(training, _REHEARSED), *run_ons(training, _RUN_ONS), *_terse() * 3]
    settings = replace(SETTINGS, start_from=str(first), learning_rate=2e-5, epochs=1)
    train_pack(last, output, settings, progress, validation=validation, test_texts=tests)
    shutil.rmtree(first)
    held_out = [*tests, *(example.text for example in validation)]
    variants = student_variants(sources, [(e.text, e.context) for e in training], held_out)
    add_student(output, variants, _VARIANTS_PER_ROUND, validation, progress)
    progress.say(measure_general(sources, output))


def measure_general(sources: Sources, pack: Path) -> str:
    tests = {
        "ODSM": datasets.odsm_test(sources.data),
        "SemEval A": datasets.semeval_test(sources.data, "A"),
        "SemEval B": datasets.semeval_test(sources.data, "B"),
        f"minibar, {UNSEEN_APP}": public_labels.minibar_reviews(sources.data, UNSEEN_APP),
        "Skytrax, model-labelled": labelled_sentences(sources, "skytrax-test.tsv"),
    }
    notes = Path(__file__).with_name("general_notes.md").read_text(encoding="utf-8")
    return add_to_card(Classifier(pack), tests, notes)


def general_data(sources: Sources) -> tuple[list[Example], list[Example], list[str]]:
    """(training, validation, every test text). Validation has only fully labelled sentences."""
    tests = texts_of_tests(sources)
    by_sentence = [
        e for e in labelled_sentences(sources, "training.tsv") if UNSEEN_APP not in str(e.id)
    ]
    # Where both have a sentence, the label that was given with its whole set in view stands.
    by_set = [e for path in labelled_paths() for e in labelled_sentences(sources, path)]
    real = [*without(by_sentence, (example.text for example in by_set)), *by_set]
    reviews = [r for app in TRAINING_APPS for r in public_labels.minibar_reviews(sources.data, app)]
    of_apps = with_review_labels(
        [e for e in real if "minibar" in str(e.id)], without(reviews, tests)
    )
    ours = [*(e for e in real if "minibar" not in str(e.id)), *of_apps, *written_sentences()]
    training, validation = split(without(ours, tests), share=0.08)
    training += without(_from_written_sets(), [*tests, *(e.text for e in validation)])
    training += public_labels.reddit_advice(sources.data, 1200)
    training += public_labels.peer_reviews(sources.data, 400)
    return training, [example for example in validation if example.kind], tests


def _terse() -> list[Example]:
    return [
        Example(
            row["text"], frozenset({KIND_OF_LETTER[row["kind"]]}), context=row["question"] or None
        )
        for row in label_rows(LABELS / "kinds" / "terse.tsv")
    ]


def _from_written_sets() -> list[Example]:
    """Every sentence that raises no need, which is few, and some of the rest."""
    return [
        Example(sentence.text, frozenset({sentence.kind}), id=own.name)
        for own in written_sets()
        for number, sentence in enumerate(own.sentences)
        if not sentence.marks or number % _ONE_WRITTEN_NEED_IN == 0
    ]


def texts_of_tests(sources: Sources) -> list[str]:
    reviews = [review.text for review in public_labels.minibar_reviews(sources.data, UNSEEN_APP)]
    for app in TRAINING_APPS:
        reviews += [text for text, _ in public_labels.minibar_groups(sources.data, app)]
    return [
        *datasets.test_texts(sources.data),
        *(example.text for example in labelled_sentences(sources, "skytrax-test.tsv")),
        *texts_of_test_sets(sources.data),
        *reviews,
        *(sentence for review in reviews for sentence in split_sentences(review)),
    ]
