import numpy as np
import pytest
import torch
from tiny import rows, save_encoder

from suggestmine import TrainSettings, evaluate, train_pack
from suggestmine.encoder.runtime import RunOptions, feed_of, open_session
from suggestmine.encoder.student_graph import build_student
from suggestmine.encoder.tokens import Window
from suggestmine.encoder.weights import read_weights
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.examples import load_examples
from suggestmine.train import distilling
from suggestmine.train.student import Student, student_logits

TEXTS = [row["text"] for row in rows()]


@pytest.fixture
def pack(tmp_path, monkeypatch):
    monkeypatch.setenv("SUGGESTMINE_CACHE", str(tmp_path / "cache"))
    save_encoder(tmp_path / "encoder")
    settings = TrainSettings(encoder=str(tmp_path / "encoder"), epochs=30, learning_rate=1e-3)
    train_pack(rows(), tmp_path / "pack", settings)
    return tmp_path / "pack"


def teach(pack):
    asked = [(text, None) for text in TEXTS]
    distilling.add_student(pack, asked[::2], asked[1::2], load_examples(rows()))


def test_the_onnx_student_matches_the_torch_one(tmp_path):
    save_encoder(tmp_path)
    encoder = read_weights(tmp_path)
    student = Student(encoder, 6)
    with torch.no_grad():
        for parameter in student.parameters():
            parameter.normal_(std=0.15)
    windows = [Window(0, 0, [2, 5, 9, 3, 11, 3], 4), Window(1, 0, [2, 8, 8, 4, 6, 3], 6)]
    weights = {f"student.{name}": own.numpy() for name, own in student.state_dict().items()}
    session = open_session(build_student(encoder, weights).SerializeToString())
    (logits,) = session.run(["logits"], feed_of(windows))
    np.testing.assert_allclose(logits, student_logits(student, windows), atol=0.01)


def test_a_taught_student_spares_the_encoder_and_leaves_thorough_alone(pack, monkeypatch):
    before = Classifier(pack, RunOptions(thorough=True)).logits(TEXTS)
    monkeypatch.setattr(distilling, "_FIRST_EPOCHS", 40)
    teach(pack)
    np.testing.assert_array_equal(Classifier(pack, RunOptions(thorough=True)).logits(TEXTS), before)
    by_encoder = np.isclose(Classifier(pack).logits(TEXTS), before).all(axis=1)
    assert by_encoder.mean() < 0.2
    assert evaluate(rows(), model=pack).pooled.f1.value > 0.95


def test_a_student_that_learnt_wrongly_decides_nothing(pack, monkeypatch):
    before, answers = Classifier(pack).logits(TEXTS), distilling._answers
    monkeypatch.setattr(distilling, "_FIRST_EPOCHS", 40)
    monkeypatch.setattr(distilling, "_answers", lambda *arguments: -3 * answers(*arguments))
    teach(pack)
    np.testing.assert_array_equal(Classifier(pack).logits(TEXTS), before)


def test_training_on_drops_the_student_of_the_earlier_answers(pack, tmp_path):
    teach(pack)
    train_pack(rows(), tmp_path / "later", TrainSettings(start_from=str(pack), epochs=1))
    assert Classifier(tmp_path / "later").runtime.student is None
    assert str(tmp_path) not in (tmp_path / "later" / "README.md").read_text().split("Settings")[1]
