"""Write a pack's recurrent student as ONNX: `ids` and `types` in, `logits` and `features` out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto

from suggestmine.encoder.graph_builder import GraphBuilder
from suggestmine.encoder.weights import EncoderWeights, Floats


def build_student(encoder: EncoderWeights, student: Mapping[str, NDArray[Any]]) -> ModelProto:
    graph = GraphBuilder(student)
    words, bag = _word_tables(encoder, graph.tensors)
    ids, types = (
        graph.op("Transpose", graph.input(n, TensorProto.INT64)) for n in ("ids", "types")
    )
    typed = graph.op("Gather", graph.tensor("types.weight"), types)
    states = graph.op(
        "LSTM",
        graph.op("Add", graph.look_up(words, ids), typed),
        *map(graph.constant, _lstm_tensors(graph.tensors)),
        direction="bidirectional",
        hidden_size=graph.tensors["reader.weight_hh_l0"].shape[1],
    )
    tokens = graph.constant(np.array([0], np.int64))
    peaks = graph.op("ReduceMax", states, tokens, keepdims=0)
    pooled = graph.op("Flatten", graph.op("Transpose", peaks, perm=[1, 0, 2]))
    hidden = graph.op("Relu", graph.linear(pooled, "hidden"))
    by_words = graph.op("ReduceMean", graph.look_up(bag, ids), tokens, keepdims=0)
    graph.output(graph.op("Add", graph.linear(hidden, "out"), by_words), "logits")
    graph.output(hidden, "features")
    return graph.model()


def _word_tables(encoder: EncoderWeights, tensors: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    """Each word's vector, and its own logits. They depend on no sentence, so they cost nothing."""

    def linear(rows: Floats, name: str) -> Floats:
        return rows @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    senses = np.maximum(linear(_standardised(encoder.tensors["words.weight"]), "lexicon_in"), 0)
    return _standardised(linear(senses, "lexicon_out")), linear(senses, "bag")


def _lstm_tensors(tensors: Mapping[str, Floats]) -> tuple[Floats, Floats, Floats]:
    def gates(name: str) -> Floats:
        """Both directions, from torch's order of gates (i, f, c, o) to ONNX's (i, o, f, c)."""
        both = np.stack([tensors[f"reader.{name}_l0"], tensors[f"reader.{name}_l0_reverse"]])
        return np.concatenate([np.split(both, 4, axis=1)[n] for n in (0, 3, 1, 2)], axis=1)

    return gates("weight_ih"), gates("weight_hh"), np.hstack([gates("bias_ih"), gates("bias_hh")])


def _standardised(rows: Floats) -> Floats:
    return (rows - rows.mean(axis=1, keepdims=True)) / np.sqrt(rows.var(axis=1)[:, None] + 1e-5)
