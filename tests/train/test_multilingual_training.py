import numpy as np
import pytest
import tiny
import torch

from suggestmine import TrainSettings, train_pack
from suggestmine.encoder.locating import identify
from suggestmine.encoder.runtime import RunOptions, Runtime, feed_of
from suggestmine.grouping.need_sets import MarkedSentence
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.reproduce import language_tests
from suggestmine.reproduce.packs import foreign_labels, multilingual_data, multilingual_recipe
from suggestmine.reproduce.packs.own_labels import Sources
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.kinds import KINDS
from suggestmine.text.normalise import comparison_key
from suggestmine.train.lessons import Lesson, Review, Target, varied
from suggestmine.train.multilingual_training import MultilingualTrainer

THINGS = [thing for things in tiny.THINGS.values() for thing in things]
VECTORS = dict(zip(THINGS, np.eye(len(THINGS), 32, dtype=np.float32), strict=True))


def lesson(before, thing, kind):
    target = Target(len(before), len(before) + len(thing), True, VECTORS[thing])
    return Lesson(f"{before}{thing}.", frozenset({kind}), (target,) if kind != "none" else ())


FORMS = {"Please fix the ": "request", "The older ": "problem", "We liked the ": "none"}
LESSONS = [lesson(before, thing, kind) for before, kind in FORMS.items() for thing in THINGS]


def test_a_varied_lesson_keeps_its_mentions_on_their_words():
    found = varied(LESSONS * 10, np.random.default_rng(0))
    for each in found:
        for start, end, _, vector in each.targets:
            assert each.text[start:end] == THINGS[vector.argmax()]
        if "fix" in each.text:
            assert each.kinds == {"request"}
    assert any(len(each.targets) > 1 for each in found)
    assert any(each.text in THINGS for each in found)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("multilingual")
    tiny.save_encoder(folder / "encoder", layers=3)
    source = identify(str(folder / "encoder"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUGGESTMINE_CACHE", str(folder / "cache"))
        patch.setattr(multilingual_recipe, "MULTILINGUAL_ENCODER", source)
        patch.setattr("suggestmine.train.lesson_batches._BATCH_TOKENS", 120)
        patch.setattr("suggestmine.train.multilingual_network._EXITS", (2,))
        for module in ("multilingual_network", "multilingual_training"):
            patch.setattr(f"suggestmine.train.{module}.FROZEN_LAYERS", 1)
        trainer = MultilingualTrainer(source, Classifier().rules.domains)
        review = Review(("We liked the sink.", "Please fix the oven."), True, False)
        trainer.fit([*LESSONS, review] * 60)
        held = [MarkedSentence(each.text, *each.kinds, ()) for each in LESSONS]
        multilingual_recipe.finish(folder / "pack", trainer.weights(), held)
        yield folder / "pack", trainer.network, source


def test_one_pack_learns_kinds_mentions_and_the_vectors_that_it_was_shown(trained):
    texts = [f"Please fix the {thing}." for thing in THINGS]
    logits = Classifier(trained[0]).logits([each.text for each in LESSONS])
    assert [{KINDS[n]} for n in logits[:, :4].argmax(1)] == [each.kinds for each in LESSONS]
    for text, thing, (found,) in zip(
        texts, THINGS, NeedsModel(trained[0]).mentions(texts), strict=True
    ):
        assert text[found.start : found.end] == THINGS[found.vector.argmax()] == thing


@torch.no_grad()
def test_the_assembled_pack_computes_what_was_trained(trained):
    pack, network, source = trained
    texts, frozen = (
        ["we saw the oven", "fix the lawn"],
        Runtime(source, None, RunOptions(), 1),
    )
    lower = [frozen.stages[0].run(None, feed_of([w]))[0][0] for w in frozen.windower.windows(texts)]
    read = network(list(map(torch.from_numpy, lower)))
    served = Classifier(pack, RunOptions(thorough=True)).logits(texts)
    np.testing.assert_allclose(served, read.logits[-1], atol=0.25)
    within = read.own & read.own.roll(1, 1) & read.own.roll(-1, 1)
    expected = network.needs.mapped(network.needs.pooled(read.states, within))
    assert np.vecdot(NeedsModel(pack).embed(texts), expected.numpy()).min() > 0.99


def test_a_user_can_train_on_from_such_a_pack(trained, tmp_path):
    train_pack(tiny.rows(), tmp_path / "own", TrainSettings(start_from=str(trained[0]), epochs=1))
    before, after = (Classifier(pack).pack.weights() for pack in (trained[0], tmp_path / "own"))
    assert np.array_equal(before["layers.1.up.change_up"], after["layers.1.up.change_up"])
    (said,) = Classifier(tmp_path / "own").predict(["please replace the oven and fix the sink"])
    assert said.suggestion


def test_every_written_mention_has_words_and_a_need():
    translations = foreign_labels.translations()
    assert len({each.language for each in translations}) >= 15
    assert set(multilingual_data.HELD_OUT) <= {each.own.name for each in translations}
    for own in [
        *(each.own for each in [*translations, *foreign_labels.phrases()]),
        *foreign_labels.native_sets(),
    ]:
        for sentence in own.sentences:
            assert all(sentence.text[a:b] and need in own.needs for a, b, need in sentence.marks)


class BlankTeacher:
    def embed(self, texts):
        return np.zeros((len(texts), 2))


def test_no_foreign_test_or_validation_text_is_trained_on(shared, monkeypatch):
    monkeypatch.setattr(foreign_labels, "translations", list)
    monkeypatch.setattr(foreign_labels, "phrases", list)
    sources, data = (
        Sources(shared / "data", shared / "exports"),
        multilingual_data.MultilingualData(),
    )
    tests = language_tests.texts(sources.data)
    multilingual_data._add_foreign(data, sources, BlankTeacher(), tests)
    multilingual_data._add_reviews(data, sources, tests)
    lessons = {comparison_key(each.text) for own in data.foreign for each in own}
    reviews = {comparison_key(text) for review in data.reviews for text in review.sentences}
    assert min(len(lessons), len(reviews)) > 2500
    assert (lessons | reviews).isdisjoint(map(comparison_key, tests))
    assert lessons.isdisjoint(comparison_key(held.text) for held in data.held_sentences)
