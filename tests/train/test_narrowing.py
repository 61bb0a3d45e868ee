import numpy as np
import pytest
import torch
from tiny import rows, save_encoder

from suggestmine.encoder.graph import build_stage, write_words
from suggestmine.encoder.locating import identify
from suggestmine.encoder.narrowed import narrowed
from suggestmine.encoder.packs import write_pack
from suggestmine.encoder.runtime import RunOptions, open_session
from suggestmine.encoder.tokens import Windower
from suggestmine.encoder.weights import read_weights
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.grouping.spans import INSIDE
from suggestmine.train import needs_distilling
from suggestmine.train.copying import feeds_of
from suggestmine.train.narrowing import NarrowEncoder
from suggestmine.train.needs_network import NeedsNetwork

TEXTS = [row["text"] for row in rows()]


@pytest.fixture
def encoder(tmp_path):
    save_encoder(tmp_path / "encoder")
    return read_weights(tmp_path / "encoder")


@pytest.fixture
def feeds(encoder, tmp_path):
    windower = Windower(tmp_path / "encoder" / "tokenizer.json")
    return list(feeds_of([(text, None) for text in TEXTS], windower, 400))


def test_the_neurons_that_do_nothing_are_the_ones_left_out(encoder, feeds):
    encoder.tensors["layers.1.down.weight"][:, ::2] = 0
    kept = NarrowEncoder(encoder, feeds, heads=2, neurons=32).stored()["layers.1.down.kept"]
    assert kept.tolist() == list(range(1, 64, 2))


def test_the_stored_differences_give_the_trained_student_in_onnx(encoder, feeds, tmp_path):
    student = NarrowEncoder(encoder, feeds, heads=2, neurons=16).requires_grad_(False)
    for parameter in student.parameters():
        parameter += 0.05 * torch.randn_like(parameter)
    small = narrowed(encoder, student.stored())
    write_words(encoder, tmp_path)
    stage = build_stage(small, {}, range(small.layers), int8=False)
    (tmp_path / "student.onnx").write_bytes(stage.SerializeToString())
    (states,) = open_session(tmp_path / "student.onnx").run(None, feeds[0])
    expected = student(*map(torch.from_numpy, feeds[0].values()))
    np.testing.assert_allclose(states, expected, atol=0.1)


def test_teaching_brings_the_student_nearer_and_leaves_thorough_alone(
    encoder, tmp_path, monkeypatch
):
    monkeypatch.setenv("SUGGESTMINE_CACHE", str(tmp_path / "cache"))
    pack, source = tmp_path / "pack", identify(str(tmp_path / "encoder"))
    weights = {n: p.detach().numpy() for n, p in NeedsNetwork(encoder, 2).trainable().items()}
    weights["needs.tags.bias"][INSIDE] = 9  # one mention, of the whole sentence
    write_pack(pack, task="needs", encoder=source, settings={}, weights=weights, card="")

    def vectors(thorough):
        found = NeedsModel(pack, RunOptions(thorough=thorough)).mentions(TEXTS)
        return np.array([own[0].vector for own in found])

    before, space, errors = vectors(False), NeedsModel(pack).space, []
    for epochs in (0, 100):
        monkeypatch.setattr(needs_distilling, "_EPOCHS", epochs)
        needs_distilling.add_needs_student(pack, TEXTS)
        errors.append(1 - np.vecdot(vectors(False), before).mean())
    assert 1e-4 < errors[1] < 0.9 * errors[0]
    assert np.array_equal(vectors(True), before) and NeedsModel(pack).space == space
