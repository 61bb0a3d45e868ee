"""Sets of needs as lessons: each mention with a vector from the English needs model."""

from collections.abc import Sequence

from suggestmine.encoder.weights import Floats
from suggestmine.grouping.need_sets import Mark, MarkedSentence, NeedSet
from suggestmine.grouping.needs_model import Mention, NeedsModel
from suggestmine.train.lessons import Lesson, Target

_LEAST_OVERLAP = 0.5
_NEED_KINDS = frozenset({"request", "problem"})


def lessons_of_english(teacher: NeedsModel, own: NeedSet) -> list[Lesson]:
    return _lessons(own, _vectors(teacher, own.sentences))


def lessons_of_translation(
    teacher: NeedsModel, own: NeedSet, originals: Sequence[MarkedSentence]
) -> list[Lesson]:
    return _lessons(own, _vectors(teacher, originals))


def lessons_of_native(teacher: NeedsModel, own: NeedSet) -> list[Lesson]:
    """With no English twin, a mention gets the vector of its need's English title."""
    vectors = teacher.embed([need.title for need in own.needs.values()])
    of_key = dict(zip(own.needs, vectors, strict=True))
    return _lessons(own, [[of_key[mark.need] for mark in s.marks] for s in own.sentences])


def lessons_of_spans(teacher: NeedsModel, sets: Sequence[NeedSet]) -> list[Lesson]:
    """Each mention without its sentence: the most vectors to learn from for the fewest tokens."""
    wishes = {
        sentence.text[start:end]: own.needs[key].nature == "wish"
        for own in sets
        for sentence in own.sentences
        for start, end, key in sentence.marks
    }
    return [
        Lesson(text, targets=(Target(0, len(text), is_wish, vector),))
        for (text, is_wish), vector in zip(wishes.items(), teacher.embed([*wishes]), strict=True)
    ]


def _vectors(teacher: NeedsModel, sentences: Sequence[MarkedSentence]) -> list[list[Floats]]:
    """That of the teacher's own mention, which has read its sentence; failing one, the span's."""
    texts = [sentence.text for sentence in sentences if sentence.marks]
    found = dict(zip(texts, teacher.mentions(texts), strict=True))

    def vector(text: str, mark: Mark) -> Floats:
        nearest = max(found[text], key=lambda mention: _overlap(mention, mark))
        if _overlap(nearest, mark) >= _LEAST_OVERLAP:
            return nearest.vector
        return teacher.embed([text[mark.start : mark.end]])[0]

    return [[vector(s.text, mark) for mark in s.marks] for s in sentences]


def _overlap(one: Mention, other: Mark) -> float:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared / (max(one.end, other.end) - min(one.start, other.start))


def _lessons(own: NeedSet, vectors: list[list[Floats]]) -> list[Lesson]:
    lessons = []
    for sentence, its_vectors in zip(own.sentences, vectors, strict=True):
        targets = tuple(
            Target(start, end, own.needs[key].nature == "wish", vector)
            for (start, end, key), vector in zip(sentence.marks, its_vectors, strict=True)
        )
        # Mentions are marked without the survey question, and only that tells these kinds apart.
        is_open = sentence.context and sentence.kind in _NEED_KINDS
        kinds = _NEED_KINDS if is_open else frozenset({sentence.kind})
        is_marked = targets or sentence.kind == "none"
        lessons.append(Lesson(sentence.text, kinds, targets if is_marked else None))
    return lessons
