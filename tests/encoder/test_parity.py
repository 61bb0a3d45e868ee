"""transformers, our torch network and our ONNX graph compute the same thing."""

import numpy as np
import onnx
import pytest
import torch
from tiny import save_encoder

from suggestmine.encoder.graph import WEIGHT_LIMIT, build_stage, quantise_columns, write_words
from suggestmine.encoder.locating import locate
from suggestmine.encoder.packs import head_depths
from suggestmine.encoder.runtime import RunOptions, open_session
from suggestmine.encoder.tokens import Windower
from suggestmine.encoder.weights import read_weights
from suggestmine.reproduce import datasets
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.examples import Example
from suggestmine.train.batches import Dataset
from suggestmine.train.loop import head_logits
from suggestmine.train.network import AdaptedEncoder

PACKS, TOLERANCE = ("general", "paper", "paper-large"), 0.06
IDS = np.array([[2, 5, 9, 7, 11, 3], [2, 8, 8, 4, 6, 3]])
SENTENCES = [
    "Please add a way to export the list.",
    "Ask for a room away from the lift, as it rattles all night.",
    "We arrived on a Tuesday.",
    "The battery dies within two hours.",
    "A few more vegetarian dishes would not go amiss.",
    "Lovely staff and a great view, we would come again.",
    "More parking",
]


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert"])
def test_the_bare_graph_matches_transformers(tmp_path, family):
    reference = save_encoder(tmp_path, family)
    encoder = read_weights(tmp_path)
    write_words(encoder, tmp_path)
    onnx.save(build_stage(encoder, {}, range(2), int8=False), tmp_path / "stage.onnx")
    stage = open_session(tmp_path / "stage.onnx")
    (states,) = stage.run(None, {"ids": IDS, "types": np.zeros_like(IDS)})
    with torch.no_grad():
        expected = reference(torch.tensor(IDS)).last_hidden_state
    np.testing.assert_allclose(states, expected, atol=0.01)  # the word table is in half precision


def scores_in_int8_and_in_torch(name, texts, context=None):
    """The last text gets the context, if the pack reads one."""
    classifier = Classifier(name, RunOptions(thorough=True))
    folder = locate(classifier.encoder)
    learnt = {key: torch.tensor(array).float() for key, array in classifier.pack.weights().items()}
    width = len(learnt["layers.0.mix_adapter.down.bias"])
    *exits, last = head_depths(learnt)
    outputs = len(learnt[f"heads.{last}.out.bias"])
    network = AdaptedEncoder(read_weights(folder), outputs, width, exits)
    network.load_state_dict({key: learnt[key] for key in network.trainable()}, strict=False)
    contexts = [None] * (len(texts) - 1) + [context if classifier.rules.reads_context else None]
    windows = Windower(folder / "tokenizer.json").windows(texts, contexts)
    data = Dataset([Example.yes_or_no(text, True) for text in texts], windows, [])
    exact = classifier.rules.judge(classifier.rules.shifted(head_logits(network, data)[-1]))
    return classifier.rules.judge(classifier.logits(texts, contexts)).score, exact.score


@pytest.mark.parametrize("name", PACKS)
def test_a_shipped_pack_scores_the_same_in_int8_as_in_torch(name):
    served, exact = scores_in_int8_and_in_torch(name, SENTENCES, "What could we improve?")
    np.testing.assert_allclose(served, exact, atol=TOLERANCE)
    assert exact.max() > 0.8 and exact.min() < 0.1


@pytest.mark.parametrize("name", PACKS)
def test_int8_stays_close_on_hundreds_of_real_sentences(shared, name):
    rows = datasets.odsm_training(shared / "data")
    texts = [row.text for row in rows[::60] if len(row.text) < 200]
    errors = np.abs(np.subtract(*scores_in_int8_and_in_torch(name, texts)))
    assert len(texts) > 300 and errors.mean() < 0.015 and np.quantile(errors, 0.95) < TOLERANCE


def test_smoothing_keeps_an_outlying_channel_from_drowning_the_others(tmp_path):
    save_encoder(tmp_path, "bert")
    encoder = read_weights(tmp_path)
    states = np.random.default_rng(0).normal(size=(4, 6, encoder.width)).astype(np.float32)
    states[..., 0] *= 200
    for part in ("query", "key", "value"):
        encoder.tensors[f"layers.1.{part}.weight"][:, 0] /= 200

    def run(adapted, int8):
        stage = build_stage(encoder, adapted, range(1, 2), int8=int8)
        return open_session(stage.SerializeToString()).run(None, {"states": states})[0]

    exact, peaks = run({}, False), {"layers.1.query.peaks": np.abs(states).max(axis=(0, 1))}
    plain, smoothed = (np.abs(run(own, True) - exact).mean() for own in ({}, peaks))
    assert smoothed < 0.6 * plain


def test_a_score_does_not_depend_on_the_rest_of_its_batch():
    classifier = Classifier()
    same_length = [
        f"Please add a {thing} to the room." for thing in ("fan", "safe", "desk", "lamp")
    ]
    together = classifier.logits([*same_length, "WOW !!! $ 9 # ~ ?", *SENTENCES])
    alone = np.vstack([classifier.logits([text]) for text in same_length])
    scores = [classifier.rules.judge(logits).score for logits in (together[:4], alone)]
    np.testing.assert_allclose(*scores, atol=1e-3)


def test_no_pair_of_int8_products_can_overflow_sixteen_bits():
    weights, _ = quantise_columns(np.random.default_rng(0).normal(size=(64, 8)))
    assert np.abs(weights).max() == WEIGHT_LIMIT
    assert np.iinfo(np.int16).max >= 2 * 255 * WEIGHT_LIMIT
