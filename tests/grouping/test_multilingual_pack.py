import numpy as np
import pytest

from suggestmine.encoder import relay
from suggestmine.grouping.assignment import Candidate, assign_groups
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.suggestions.classifier import Classifier

KINDS = {
    "Bitte fügt einen dunklen Modus hinzu.": "request",
    "Приложение вылетает при открытии карты.": "problem",
    "希望能增加导出功能。": "request",
    "L'hôtel était magnifique, merci à tous !": None,
    "تطبيق ممتاز شكرا لكم": None,
}


@pytest.fixture(scope="module")
def model():
    return NeedsModel("multilingual")


def phrases(model, text):
    return [text[mention.start : mention.end] for mention in model.mentions([text])[0]]


def test_it_gives_the_vectors_of_the_needs_pack_that_is_shipped(model):
    assert model.pack.settings["vectors_of"] == NeedsModel().space


def test_one_need_is_one_group_in_any_language(model):
    english = NeedsModel()
    foreign = ["dunkler Modus", "ダークモード", "слишком много рекламы", "demasiados anuncios"]
    vectors = np.vstack([english.embed(["dark mode", "too many ads"]), model.embed(foreign)])
    candidates = [Candidate(str(number)) for number in range(len(vectors))]
    dark, ads, *others = assign_groups(candidates, vectors, english.closeness)
    assert dark != ads and others == [dark, dark, ads, ads]


def test_it_tells_kinds_apart(model):
    classifier = Classifier("multilingual")
    assert [said.kind for said in classifier.predict(KINDS)] == list(KINDS.values())
    assert {"ar", "de", "fr", "ja", "zh"} <= set(classifier.rules.languages)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("房间很脏而且早餐太难吃了", "脏", "早餐"),
        ("खाना ठंडा था और कमरा बहुत गंदा था", "ठंडा", "गंदा"),
        ("Le cafe\u0301 était froid et les toilettes très sales", "cafe\u0301", "toilettes"),
    ],
)
def test_two_needs_stay_apart_in_whole_words_with_or_without_spaces(model, text, first, second):
    one, other = phrases(model, text)
    assert first in one and second in other


def test_a_mention_past_the_first_window_is_found_where_it_stands(model):
    text = "我们一家人周末去了海边，" * 20 + "可是房间里的空调坏了"
    assert any("空调坏了" in phrase and len(phrase) < 30 for phrase in phrases(model, text))


def test_marking_goes_on_from_where_scoring_stopped_and_gives_the_same(model, monkeypatch):
    findings = [text for text, kind in KINDS.items() if kind]
    model.mentions(findings)  # takes whatever another test left
    afresh = [m.vector for own in model.mentions(findings) for m in own]
    classifier = Classifier("multilingual")
    classifier.logits(findings)
    monkeypatch.setattr(classifier.runtime.stages[0], "run", None)
    assert np.array_equal([m.vector for own in model.mentions(findings) for m in own], afresh)


def test_states_are_kept_only_while_there_is_room(monkeypatch):
    monkeypatch.setattr(relay, "_MOST_BYTES", 100)
    kept = relay.Relay([])
    kept.leave(np.arange(3)[:, None], 1, np.zeros((3, 1, 10), np.float32))
    assert len(kept._left) == 2


@pytest.mark.parametrize("text", ["😀😀", "", "\u200f", "\ud83d ﷺ </s>", "app bahut slow hai yaar"])
def test_any_text_has_a_mention_inside_it(model, text):
    for mention in model.mentions([text])[0]:
        assert 0 <= mention.start <= mention.end <= len(text)
        assert np.linalg.norm(mention.vector) == pytest.approx(1)
