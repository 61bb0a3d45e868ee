"""What the `multilingual` pack trains on in each round, and what is held out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from suggestmine.grouping.need_sets import MarkedSentence, NeedSet, sets_without
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.reproduce import language_tests
from suggestmine.reproduce.packs import english_targets, foreign_labels
from suggestmine.reproduce.packs.foreign_labels import Translation
from suggestmine.reproduce.packs.general import TRAINING_APPS, general_data
from suggestmine.reproduce.packs.need_labels import labelled_sets, written_sets
from suggestmine.reproduce.packs.own_labels import Sources
from suggestmine.reproduce.packs.public_labels import french_reviews
from suggestmine.suggestions.examples import Example, without
from suggestmine.text.normalise import comparison_key, short_hash
from suggestmine.text.sentences import split_sentences
from suggestmine.train.lessons import Lesson, Review, varied

# Neither these sets' translations nor their English is trained on.
HELD_OUT = ("cloud-storage-app", "gym", "low-cost-airline", "smartphone", "weather-app")
_HELD_NATIVE, _HELD_REAL, _HELD_REVIEWS = 0.1, 0.25, 0.12
# More English than this would drown the other languages.
_OF_WRITTEN, _OF_REAL_NEEDS, _OF_REAL_OTHERS, _OF_UNMARKED = 0.55, 0.7, 0.25, 0.3
_OF_REVIEWS_WITHOUT_WISH = 0.55


@dataclass(frozen=True)
class Round:
    share: tuple[float, float]  # its own stretch of the English sentences and the French reviews
    repeats: int  # of the foreign sets


ROUNDS = (Round((0.0, 0.4), 1), Round((0.4, 1.0), 2))


@dataclass
class MultilingualData:
    english: list[list[Lesson]] = field(default_factory=list)  # a list for each provider
    unmarked: list[Lesson] = field(default_factory=list)  # English, with kinds and domains alone
    foreign: list[list[Lesson]] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    held_sentences: list[MarkedSentence] = field(default_factory=list)
    held_translations: list[Translation] = field(default_factory=list)
    held_reviews: list[Review] = field(default_factory=list)

    def items(self, round: Round) -> list[Lesson | Review]:
        def is_its(text: str) -> bool:
            return round.share[0] <= _lot("round", text) < round.share[1]

        english = ([lesson for lesson in own if is_its(lesson.text)] for own in self.english)
        random = np.random.default_rng(round.repeats)
        return [
            *(
                each
                for own in [*english, *self.foreign * round.repeats]
                for each in varied(own, random)
            ),
            *(lesson for lesson in self.unmarked if is_its(lesson.text)),
            *(review for review in self.reviews if is_its(review.sentences[0])),
            *(
                review
                for review in self.reviews
                if review.has_wish and not is_its(review.sentences[0])
            ),
        ]


def multilingual_data(sources: Sources, teacher: NeedsModel) -> MultilingualData:
    examples, _, tests = general_data(sources)
    tests += language_tests.texts(sources.data)
    data = MultilingualData()
    _add_foreign(data, sources, teacher, tests)
    _add_reviews(data, sources, tests)
    _add_english(data, [*labelled_sets(sources), *written_sets()], examples, teacher, tests)
    return data


def _add_foreign(
    data: MultilingualData, sources: Sources, teacher: NeedsModel, tests: list[str]
) -> None:
    translations = foreign_labels.translations()
    data.held_translations = [each for each in translations if each.own.name in HELD_OUT]
    data.held_sentences = [s for each in data.held_translations for s in each.own.sentences]
    native = [*foreign_labels.native_sets(), *foreign_labels.real_sets(sources)]
    native = sets_without(native, tests)
    data.held_sentences += [s for own in native for s in own.sentences if _is_held(s)]
    banned = {comparison_key(text) for text in [*tests, *(s.text for s in data.held_sentences)]}

    def is_free(*twins: MarkedSentence) -> bool:
        return banned.isdisjoint(comparison_key(sentence.text) for sentence in twins)

    for _, own, originals in (each for each in translations if each.own.name not in HELD_OUT):
        lessons = english_targets.lessons_of_translation(teacher, own, originals)
        rows = zip(lessons, own.sentences, originals, strict=True)
        data.foreign.append([lesson for lesson, *twins in rows if is_free(*twins)])
    data.foreign += [english_targets.lessons_of_native(teacher, _only(o, is_free)) for o in native]


def _add_reviews(data: MultilingualData, sources: Sources, tests: list[str]) -> None:
    banned = set(map(comparison_key, tests))
    rows = [row for app in TRAINING_APPS for row in french_reviews(sources.data, app)]
    for text, has_wish, has_fault in rows:
        review = Review(tuple(split_sentences(text)), has_wish, has_fault)
        if not banned.isdisjoint(map(comparison_key, [text, *review.sentences])):
            continue
        if _lot("held", comparison_key(text)) < _HELD_REVIEWS:
            data.held_reviews.append(review)
        elif has_wish or _lot("multilingual", text) < _OF_REVIEWS_WITHOUT_WISH:
            data.reviews.append(review)


def _add_english(
    data: MultilingualData,
    sets: Sequence[NeedSet],
    examples: Sequence[Example],
    teacher: NeedsModel,
    tests: list[str],
) -> None:
    domains = {example.text: example.domain for example in examples}
    for own in sets_without((own for own in sets if own.name not in HELD_OUT), tests):
        lessons = english_targets.lessons_of_english(teacher, _only(own, _is_drawn))
        data.english.append([replace(e, domain=domains.get(e.text)) for e in lessons])
    marked = [s.text for own in sets for s in own.sentences if not s.context]
    data.unmarked = [
        Lesson(e.text, e.kinds, None, e.domain, e.context)
        for e in without(examples, [*marked, *tests])
        if _lot("multilingual", e.text) < _OF_UNMARKED
    ]


def _is_held(sentence: MarkedSentence) -> bool:
    share = _HELD_REAL if sentence.record else _HELD_NATIVE
    return _lot("held", sentence.record or sentence.text) < share


def _is_drawn(sentence: MarkedSentence) -> bool:
    of_real = _OF_REAL_NEEDS if sentence.marks else _OF_REAL_OTHERS
    return _lot("multilingual", sentence.text) < (of_real if sentence.record else _OF_WRITTEN)


def _only(own: NeedSet, is_kept: Callable[[MarkedSentence], bool]) -> NeedSet:
    return replace(own, sentences=list(filter(is_kept, own.sentences)))


def _lot(purpose: str, text: str) -> float:
    return int(short_hash(purpose, text), 16) % 100 / 100
