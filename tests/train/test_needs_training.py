import numpy as np
import pytest
import torch

from suggestmine import Progress
from suggestmine.encoder.locating import DEFAULT_ENCODER, locate
from suggestmine.encoder.tokens import Windower
from suggestmine.encoder.weights import read_weights
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.reproduce.needs.pairing import paired_f1
from suggestmine.reproduce.packs.general import texts_of_tests
from suggestmine.reproduce.packs.need_labels import written_sets
from suggestmine.reproduce.packs.needs_recipe import HELD_OUT, needs_data
from suggestmine.reproduce.packs.own_labels import Sources
from suggestmine.text.normalise import comparison_key
from suggestmine.train import needs_training
from suggestmine.train.needs_network import NeedsNetwork
from suggestmine.train.needs_training import NeedsSettings, train_needs

TEXTS = ["the lift was out of order", "please open the pool earlier on Sundays", "no wifi"]


@torch.no_grad()
def test_the_shipped_pack_gives_the_same_vectors_in_int8_as_packed_into_one_row_in_torch():
    model, folder = NeedsModel(), locate(DEFAULT_ENCODER)
    network = NeedsNetwork(read_weights(folder), NeedsSettings().rank)
    stored = model.pack.weights()
    network.load_state_dict({n: torch.tensor(stored[n]) for n in network.trainable()}, strict=False)
    ids = [window.ids for window in Windower(folder / "tokenizer.json").windows(TEXTS)]
    ends = np.cumsum([len(own) for own in ids])
    spans = torch.tensor(
        [(end - len(own) + 1, end - 1) for own, end in zip(ids, ends, strict=True)]
    )
    _, _, expected = network.needs(network.token_states(ids), spans)
    assert np.vecdot(model.embed(TEXTS), expected.numpy()).min() > 0.99


class StopsAt(Progress):
    def step(self, task, done, total):
        if done == 2:
            raise KeyboardInterrupt


def test_an_interrupted_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(needs_training, "_CHECKPOINT_SECONDS", 0)
    sets, settings = written_sets()[:1], NeedsSettings(rank=2, epochs=1)
    train_needs(sets, tmp_path / "whole", settings)
    with pytest.raises(KeyboardInterrupt):
        train_needs(sets, tmp_path / "resumed", settings, StopsAt())
    assert (tmp_path / "resumed.checkpoint").exists()
    train_needs(sets, tmp_path / "resumed", settings)
    whole, resumed = (NeedsModel(tmp_path / name).pack for name in ("whole", "resumed"))
    assert whole.weights_hash == resumed.weights_hash
    assert whole.weights()["layers.0.query.change_up"].any()


def test_every_label_finds_its_span_and_no_test_text_is_trained_on(shared):
    sources = Sources(shared / "data", shared / "exports")
    training, validation = needs_data(sources)
    assert sorted(own.name for own in validation) == sorted(HELD_OUT)
    for own in (*training, *validation):
        for sentence in own.sentences:
            assert all(sentence.text[a:b] and need in own.needs for a, b, need in sentence.marks)
    trained = {comparison_key(s.text) for own in training for s in own.sentences}
    assert len(trained) > 30_000 and not trained & set(map(comparison_key, texts_of_tests(sources)))


def test_a_split_or_lumped_need_lowers_the_score():
    wanted = {"a": {1, 2, 3, 4}, "b": {5, 6}}
    assert paired_f1(wanted, wanted) == 1
    assert paired_f1(wanted, {"x": {1, 2}, "y": {3, 4}, "z": {5, 6}}) == pytest.approx(5 / 6)
    assert paired_f1(wanted, {"x": {1, 2, 3, 4, 5, 6}}) == pytest.approx(0.4)
