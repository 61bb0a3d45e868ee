import numpy as np
import pytest
import torch
from tiny import rows, save_encoder

from suggestmine import Progress, TrainSettings, evaluate, train_pack
from suggestmine.encoder.runtime import RunOptions, feed_of, open_session
from suggestmine.encoder.student_graph import build_student
from suggestmine.encoder.tokens import Window, Windower
from suggestmine.encoder.weights import read_weights
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.examples import load_examples
from suggestmine.train import copying, distilling
from suggestmine.train.student import Student
from suggestmine.train.variants import Variants, near_words

TEXTS = [row["text"] for row in rows()]
ASKED = [(text, None) for text in TEXTS]


@pytest.fixture
def pack(tmp_path, monkeypatch):
    monkeypatch.setenv("SUGGESTMINE_CACHE", str(tmp_path / "cache"))
    save_encoder(tmp_path / "encoder")
    settings = TrainSettings(encoder=str(tmp_path / "encoder"), epochs=30, learning_rate=1e-3)
    train_pack(rows(), tmp_path / "pack", settings)
    return tmp_path / "pack"


def teach(pack):
    distilling.add_student(pack, Variants(ASKED, {}), 60, load_examples(rows()))


def test_the_onnx_student_matches_the_torch_one(tmp_path):
    save_encoder(tmp_path)
    encoder = read_weights(tmp_path)
    student = Student(encoder, 6).requires_grad_(False)
    for parameter in student.parameters():
        parameter.normal_(std=0.15)
    feed = feed_of([Window(0, 0, [2, 5, 9, 3, 11, 3], 4), Window(1, 0, [2, 8, 8, 4, 6, 3], 6)])
    weights = {name: own.numpy() for name, own in student.state_dict().items()}
    session = open_session(build_student(encoder, weights).SerializeToString())
    expected = student(*map(torch.from_numpy, feed.values())).numpy()
    assert expected.std() > 0.2
    np.testing.assert_allclose(session.run(None, feed)[0], expected, atol=0.01)


def test_a_taught_student_spares_the_encoder_and_leaves_thorough_alone(pack, monkeypatch):
    before = Classifier(pack, RunOptions(thorough=True)).logits(TEXTS)
    monkeypatch.setattr(distilling, "_EPOCHS", (30, 5))
    teach(pack)
    np.testing.assert_array_equal(Classifier(pack, RunOptions(thorough=True)).logits(TEXTS), before)
    by_encoder = np.isclose(Classifier(pack).logits(TEXTS), before).all(axis=1)
    assert by_encoder.mean() < 0.2
    assert evaluate(rows(), model=pack).pooled.f1.value > 0.95


def test_a_student_that_learnt_wrongly_decides_nothing(pack, monkeypatch):
    before, loss = Classifier(pack).logits(TEXTS), distilling._loss
    monkeypatch.setattr(distilling, "_EPOCHS", (30,))
    monkeypatch.setattr(distilling, "_loss", lambda ours, theirs: loss(ours, -3 * theirs))
    teach(pack)
    np.testing.assert_array_equal(Classifier(pack).logits(TEXTS), before)


def test_training_on_drops_the_student_of_the_earlier_answers(pack, tmp_path):
    teach(pack)
    train_pack(rows(), tmp_path / "later", TrainSettings(start_from=str(pack), epochs=1))
    assert Classifier(tmp_path / "later").runtime.student is None
    assert str(tmp_path) not in (tmp_path / "later" / "README.md").read_text().split("Settings")[1]


class StopsAt(Progress):
    def step(self, task, done, total):
        if done == 3:
            raise KeyboardInterrupt


def test_interrupted_teaching_resumes_to_the_same_weights(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(copying, "_STEPS_BETWEEN_CHECKPOINTS", 2)
    teacher, encoder = Classifier(pack), read_weights(tmp_path / "encoder")
    feeds = copying.feeds_of(ASKED, teacher.runtime.windower, 200)
    lessons = [copying.Answered(feed, teacher.read_feed(feed)) for feed in feeds]

    def taught(progress, seed=0):
        torch.manual_seed(seed)
        student = Student(encoder, 6)
        copying.teach(student, lessons, distilling._loss, 1, 1e-3, teacher.pack, progress)
        return student.out.weight

    whole = taught(Progress())
    with pytest.raises(KeyboardInterrupt):
        taught(StopsAt())
    assert torch.equal(taught(Progress(), seed=1), whole)


def test_batches_hold_every_text_with_its_end_marker_and_most_of_its_words(tmp_path):
    save_encoder(tmp_path)
    texts = [(" ".join(["oven"] * length), None) for length in range(1, 60)]
    feeds = copying.feeds_of(texts, Windower(tmp_path / "tokenizer.json"), 150)
    found = [ids for feed in feeds for ids in feed["ids"]][::-1]
    assert len(found) == len(texts) and all(ids[-1] == 3 for ids in found)
    assert all(0.8 * (n + 3) <= len(ids) <= n + 3 for n, ids in enumerate(found))


def test_variants_reach_the_words_near_a_seeds_own_and_are_the_same_each_time():
    words = [f"{side}{letter}{other}" for side in "xy" for letter in "abcd" for other in "abcdefgh"]
    vectors = np.repeat(np.eye(2), 32, axis=0) + np.random.default_rng(0).random((64, 2)) / 100
    variants = Variants([("we want xaa", "What else?")], near_words(words, vectors))
    drawn = variants.draw(300)
    met = {word for text, _ in drawn for word in text.split()} & set(words)
    assert len(met) > 10 and all(word.startswith("x") for word in met)
    assert {asked for _, asked in drawn} == {"What else?", None}
    assert drawn == variants.draw(300) != variants.draw(300, seed=1)
