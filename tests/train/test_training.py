from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from tiny import rows, save_encoder

from suggestmine import InputError, Progress, TrainSettings, evaluate, predict, train_pack
from suggestmine.encoder.weights import read_weights
from suggestmine.suggestions.examples import load_examples
from suggestmine.text.normalise import comparison_key
from suggestmine.train import loop
from suggestmine.train.calibrating import fit_calibration
from suggestmine.train.hardware import Hardware
from suggestmine.train.int8 import use_int8
from suggestmine.train.network import AdaptedEncoder, Adapter
from suggestmine.train.splitting import split


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    save_encoder(folder)
    return folder


@pytest.fixture
def settings(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("SUGGESTMINE_CACHE", str(tmp_path / "cache"))
    return TrainSettings(encoder=str(encoder), epochs=30, learning_rate=1e-3)


def test_an_adapter_has_the_papers_size_and_starts_as_the_identity():
    adapter, states = Adapter(384, 32), torch.randn(2, 384)
    assert sum(p.numel() for p in adapter.parameters()) == 2 * 32 * 384 + 384 + 32
    assert torch.equal(adapter(states), states)


def test_int8_products_give_nearly_the_same_gradients(encoder):
    network = AdaptedEncoder(read_weights(encoder), 4, 8)
    ids = torch.tensor([[2, 5, 9, 7, 3], [2, 8, 4, 6, 3]])

    def gradient():
        loss = network(network.embed(ids, ids * 0), ids > 0)[-1].square().sum()
        return torch.autograd.grad(loss, network.layers[0].mix_adapter.up.weight)[0].flatten()

    exact = gradient()
    use_int8(network)
    assert not torch.equal(gradient(), exact)
    assert torch.cosine_similarity(gradient(), exact, dim=0) > 0.98


def test_a_trained_pack_serves_both_tiers_and_holds_no_pretrained_weight(settings, tmp_path):
    pack = tmp_path / "mine"
    train_pack(rows(), pack, settings)
    result = evaluate(rows(), model=pack)
    assert result.pooled.f1.value > 0.95 and result.domain_accuracy > 0.85
    assert set(result.domains) == {"garden", "kitchen"}
    assert predict("please replace the hose and fix the shed", model=pack)[0].kind is None
    names = load_file(pack / "weights.safetensors")
    assert all(
        "adapter" in name or name.startswith("heads.") or name.endswith(".peaks") for name in names
    )
    assert "layers.0.query.peaks" in names
    assert "garden, kitchen, other" in (pack / "README.md").read_text()
    assert not list(tmp_path.glob("*.checkpoint"))

    flipped = [row | {"suggestion": 1 - row["suggestion"]} for row in rows()]
    again = train_pack(flipped, tmp_path / "again", replace(settings, start_from=str(pack)))
    assert again.before.f1.value < 0.5 < 0.9 < again.after.f1.value


@pytest.mark.parametrize(("precision", "workers"), [("bfloat16", 1), ("float32", 1), ("int8", 3)])
def test_every_processors_way_of_training_learns(
    settings, tmp_path, monkeypatch, precision, workers
):
    hardware = Hardware(torch.device("cpu"), precision, workers)
    monkeypatch.setattr(Hardware, "detect", lambda _: hardware)
    balanced = replace(settings, oversampling="discourse")
    result = train_pack(rows(), tmp_path / "pack", balanced)
    assert result.after.f1.value > 0.9 and result.oversampled_rows > 0


class StopsAt(Progress):
    def __init__(self, stop=None):
        self.stop, self.steps = stop, 0

    def step(self, task, done, total):
        self.steps += 1
        if self.steps == self.stop:
            raise KeyboardInterrupt


def test_an_interrupted_run_resumes_to_the_same_weights(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    settings = replace(settings, epochs=3, mixup=0.2)
    whole, rest = StopsAt(), StopsAt()
    train_pack(rows(), tmp_path / "whole", settings, progress=whole)
    with pytest.raises(KeyboardInterrupt):
        train_pack(rows(), tmp_path / "resumed", settings, progress=StopsAt(8))
    assert not (tmp_path / "resumed").exists()
    train_pack(rows(), tmp_path / "resumed", settings, progress=rest)
    assert rest.steps == whole.steps - 7
    one, other = (load_file(tmp_path / n / "weights.safetensors") for n in ("whole", "resumed"))
    assert all(np.array_equal(one[name], other[name]) for name in one)


def test_no_text_is_on_both_sides_of_the_split():
    shouted = [row | {"text": row["text"].upper() + "!"} for row in rows()]
    training, validation = split(load_examples(rows() + shouted), 0.25)
    keys = [{comparison_key(e.text) for e in side} for side in (training, validation)]
    assert not keys[0] & keys[1]
    assert (len(training), len(validation)) == (180, 60)
    assert sum(e.suggestion for e in validation) == 24


def test_calibration_recovers_true_probabilities_and_moves_with_prevalence():
    random = np.random.default_rng(0)
    odds = random.normal(-2, 2, 20_000)
    calibration = fit_calibration(odds * 3 + 1, random.random(20_000) < 1 / (1 + np.exp(-odds)))
    assert calibration.probability([1.0])[0] == pytest.approx(0.5, abs=0.03)
    assert calibration.probability([1.0], prevalence=0.6)[0] > 0.8


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([row for row in rows() if row["suggestion"]], "one class only"),
        (rows()[:6], "too few examples"),
        ([*rows(), {"text": "hm", "suggestion": "maybe"}], 'row 121: unknown label "maybe"'),
        ([{"text": "a", "suggestion": 1, "kind": "wish"}], 'unknown kind "wish"'),
        ([{"text": "a", "suggestion": 0, "kind": "Tip"}], "contradicts"),
        ([{"review": "a", "good": 1}], "Found: review, good"),
    ],
)
def test_unusable_labels_get_a_clear_message(settings, tmp_path, data, cause):
    with pytest.raises(InputError, match=cause):
        train_pack(data, tmp_path / "pack", settings)
    assert not (tmp_path / "pack").exists()


def test_a_pack_is_never_written_over_other_files(settings, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="something other than a pack"):
        train_pack(rows(), tmp_path, settings)
