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
_OF_WRITTEN, _OF_REAL_NEEDS, _OF_REAL_OTHERS, _OF_UNMARKED = 0.55, 0.7, 0.6, 0.3
_OF_REVIEWS_WITHOUT_WISH = 0.55
_IN_FIRST_ROUND, _UNMARKED_IN_SECOND = 0.4, 0.3


@dataclass
class MultilingualData:
    english: list[list[Lesson]] = field(default_factory=list)  # a list for each provider
    unmarked: list[Lesson] = field(default_factory=list)  # English, with kinds and domains alone
    foreign: list[list[Lesson]] = field(default_factory=list)
    phrases: list[list[Lesson]] = field(default_factory=list)
    spans: list[Lesson] = field(default_factory=list)  # of English sentences that weren't drawn
    reviews: list[Review] = field(default_factory=list)
    held_sentences: list[MarkedSentence] = field(default_factory=list)

    def first_round(self) -> list[Lesson | Review]:
        english = [[e for e in own if _is_early(e.text)] for own in self.english]
        return [
            *_varied([*english, *self.foreign], seed=1),
            *(lesson for lesson in self.unmarked if _is_early(lesson.text)),
            *(
                review
                for review in self.reviews
                if _is_early(review.sentences[0]) or review.has_wish
            ),
        ]

    def second_round(self) -> list[Lesson | Review]:
        """The rest of the English, and more of what is slowest to learn: vectors and wishes."""
        english = [[e for e in own if not _is_early(e.text)] for own in self.english]
        return [
            *_varied([*english, *self.foreign * 2, *self.phrases * 3], seed=2),
            *self.spans,
            *(e for e in self.unmarked if _lot("round", e.text) >= 1 - _UNMARKED_IN_SECOND),
            *(review for review in self.reviews if review.has_wish or review.has_fault),
            *(review for review in self.reviews if not _is_early(review.sentences[0])),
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
    held = [each.own for each in translations if each.own.name in HELD_OUT]
    data.held_sentences = [sentence for own in held for sentence in own.sentences]
    native = [*foreign_labels.native_sets(), *foreign_labels.real_sets(sources)]
    native = sets_without(native, tests)
    data.held_sentences += [s for own in native for s in own.sentences if _is_held(s)]
    banned = {comparison_key(text) for text in [*tests, *(s.text for s in data.held_sentences)]}

    def is_free(*twins: MarkedSentence) -> bool:
        return banned.isdisjoint(comparison_key(sentence.text) for sentence in twins)

    def lessons(each: Translation) -> list[Lesson]:
        found = english_targets.lessons_of_translation(teacher, each.own, each.originals)
        rows = zip(found, each.own.sentences, each.originals, strict=True)
        return [lesson for lesson, *twins in rows if is_free(*twins)]

    data.phrases = list(map(lessons, foreign_labels.phrases()))
    data.foreign = [lessons(each) for each in translations if each.own.name not in HELD_OUT]
    data.foreign += [english_targets.lessons_of_native(teacher, _only(o, is_free)) for o in native]


def _add_reviews(data: MultilingualData, sources: Sources, tests: list[str]) -> None:
    banned = set(map(comparison_key, tests))
    rows = [row for app in TRAINING_APPS for row in french_reviews(sources.data, app)]
    for text, has_wish, has_fault in rows:
        review = Review(tuple(split_sentences(text)), has_wish, has_fault)
        if not banned.isdisjoint(map(comparison_key, [text, *review.sentences])):
            continue
        is_held = _lot("held", comparison_key(text)) < _HELD_REVIEWS  # to compare fits on
        if not is_held and (has_wish or _lot("multilingual", text) < _OF_REVIEWS_WITHOUT_WISH):
            data.reviews.append(review)


def _add_english(
    data: MultilingualData,
    sets: Sequence[NeedSet],
    examples: Sequence[Example],
    teacher: NeedsModel,
    tests: list[str],
) -> None:
    domains = {example.text: example.domain for example in examples}
    free = sets_without((own for own in sets if own.name not in HELD_OUT), tests)
    undrawn = [_only(own, lambda sentence: not _is_drawn(sentence)) for own in free]
    data.spans = english_targets.lessons_of_spans(teacher, undrawn)
    for own in free:
        lessons = english_targets.lessons_of_english(teacher, _only(own, _is_drawn))
        data.english.append([replace(e, domain=domains.get(e.text)) for e in lessons])
    marked = [s.text for own in sets for s in own.sentences if not s.context]
    data.unmarked = [
        Lesson(e.text, e.kinds, None, e.domain, e.context)
        for e in without(examples, [*marked, *tests])
        if _lot("multilingual", e.text) < _OF_UNMARKED
    ]


def _varied(sets: Sequence[list[Lesson]], seed: int) -> list[Lesson]:
    random = np.random.default_rng(seed)
    return [lesson for own in sets for lesson in varied(own, random)]


def _is_early(text: str) -> bool:
    return _lot("round", text) < _IN_FIRST_ROUND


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
