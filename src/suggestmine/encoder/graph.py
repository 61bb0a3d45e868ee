"""Write an encoder, with a pack's adapters and heads, as ONNX Runtime's fused operators.

The model is cut into stages, one for each head, so that a sentence can stop early. A batch holds
sentences of one length, so there is no padding and no mask.

Int8 activations are scaled for each token, not each batch as ONNX Runtime's own quantiser does:
that is more exact, and makes a sentence's score independent of its neighbours.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto

from suggestmine.encoder.graph_builder import GraphBuilder
from suggestmine.encoder.weights import EncoderWeights, with_changes

# Without VNNI, x86 adds two u8 x s8 products in 16 bits. 255 * 64 * 2 fits; 8-bit weights don't.
WEIGHT_LIMIT = 64
# What GELU's lowest value, -0.17, may need below zero when a token's highest is at least 2.
_GELU_ZERO, _GELU_MIN_PEAK = 20, 2.0
_WORDS_FILE, _WORDS_AT_ONCE = "words.f16", 16384


def quantise_columns(matrix: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LIMIT
    return np.rint(matrix / scales).astype(np.int8), scales.astype(np.float32)


def build_stage(
    encoder: EncoderWeights, adapted: Mapping[str, NDArray[Any]], layers: range, *, int8: bool
) -> ModelProto:
    """`ids` and `types` (first stage) or `states` in; `states_out` out, with `logits`,
    `attention` and `features` where the pack has a head after the last of these layers."""
    graph = _Graph(encoder, adapted, int8)
    state = (
        graph.input("states", TensorProto.FLOAT, encoder.width) if layers.start else graph.embed()
    )
    for layer in layers:
        state = graph.layer(state, f"layers.{layer}")
    graph.output(state, "states_out")
    if f"heads.{layers.stop}.out.weight" in adapted:
        graph.head(state, f"heads.{layers.stop}")
    return graph.model()


def write_words(encoder: EncoderWeights, folder: Path) -> None:
    """The table that a first stage in this folder looks its tokens up in."""
    table = encoder.tensors["words.weight"]
    with (folder / _WORDS_FILE).open("wb") as file:
        for start in range(0, len(table), _WORDS_AT_ONCE):
            file.write(table[start : start + _WORDS_AT_ONCE].astype("<f2").tobytes())


def build_product(weight: NDArray[Any], *, after_gelu: bool = False) -> ModelProto:
    """`states` times the transpose of one frozen matrix, in the same int8 arithmetic."""
    graph = _Graph(EncoderWeights({"only.weight": weight}, 0, 0, 0.0), {}, int8=True)
    states = graph.input("states", TensorProto.FLOAT, weight.shape[1])
    graph.output(graph.project(states, "only", after_gelu=after_gelu)[0], "states_out")
    return graph.model()


class _Graph(GraphBuilder):
    def __init__(
        self, encoder: EncoderWeights, adapted: Mapping[str, NDArray[Any]], int8: bool
    ) -> None:
        super().__init__(with_changes({**encoder.tensors, **adapted}))
        self._encoder = encoder
        self._int8 = int8

    def embed(self) -> str:
        ids, types = (self.input(name, TensorProto.INT64) for name in ("ids", "types"))
        words = self.look_up_in_file(_WORDS_FILE, self.tensors["words.weight"].shape, ids)
        length = self.op("Shape", ids, start=1)
        start = self.constant(np.array([0], np.int64))
        positions = self.op("Slice", self.tensor("positions.weight"), start, length, start)
        typed = self.op("Gather", self.tensor("types.weight"), types)
        return self._add_and_norm(self.op("Add", words, positions), typed, "embedding_norm")

    def layer(self, state: str, name: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        bias = self.constant(np.concatenate([self.tensors[f"{part}.bias"] for part in parts]))
        heads = self._encoder.heads
        attended = self.op(
            "MultiHeadAttention", *self.project(state, *parts), bias, num_heads=heads
        )
        (mixed,) = self.project(attended, f"{name}.mix")
        state = self._close_block(state, mixed, f"{name}.mix")
        (up,) = self.project(state, f"{name}.up")
        hidden = self.op("BiasGelu", up, self.tensor(f"{name}.up.bias"))
        (down,) = self.project(hidden, f"{name}.down", after_gelu=True)
        return self._close_block(state, down, f"{name}.down")

    def head(self, state: str, name: str) -> None:
        """Pool the tokens by learned attention, then classify."""
        state = self.op("Add", state, self._bottleneck(state, f"{name}.adapter"))
        state = self.op("Add", state, self.tensor(f"{name}.adapter.up.bias"))
        scores = self.op("Transpose", self.matmul(state, f"{name}.focus"), perm=[0, 2, 1])
        attention = self.op("Softmax", scores, axis=-1)
        pooled = self.op("Flatten", self.op("MatMul", attention, state))
        self.output(self.linear(pooled, f"{name}.out"), "logits")
        self.output(attention, "attention")
        self.output(pooled, "features")

    def _close_block(self, state: str, update: str, name: str) -> str:
        """Add the block's bias, its adapter if the pack has one, and the residual; normalise."""
        bias, adapter = self.tensors[f"{name}.bias"], f"{name}_adapter"
        if f"{adapter}.up.bias" in self.tensors:
            update = self.op("Add", update, self._bottleneck(update, adapter, bias))
            bias = bias + self.tensors[f"{adapter}.up.bias"]
        return self._add_and_norm(update, state, f"{name}_norm", self.constant(bias))

    def _bottleneck(self, value: str, name: str, pending_bias: NDArray[Any] | None = None) -> str:
        """An adapter's branch, short of its last bias. It stays in floating point."""
        bias = self.tensors[f"{name}.down.bias"]
        if pending_bias is not None:
            bias = bias + self.tensors[f"{name}.down.weight"] @ pending_bias
        narrow = self.op("BiasGelu", self.matmul(value, f"{name}.down"), self.constant(bias))
        return self.matmul(narrow, f"{name}.up")

    def project(self, value: str, *names: str, after_gelu: bool = False) -> list[str]:
        """Multiply by each of the encoder's matrices, leaving the bias to the next operator."""
        if not self._int8:
            return [self.matmul(value, name) for name in names]
        matrices = [self.tensors[f"{name}.weight"] for name in names]
        if (peaks := self.tensors.get(f"{names[0]}.peaks")) is not None:
            # The weights take over half of each channel's size, and the product stays the same.
            sizes = np.sqrt((peaks + 1e-3) / (np.abs(np.vstack(matrices)).max(axis=0) + 1e-3))
            value = self.op("Mul", value, self.constant(1 / sizes))
            matrices = [matrix * sizes for matrix in matrices]
        zero, least = (_GELU_ZERO, _GELU_MIN_PEAK) if after_gelu else (128, 1e-20)
        last_axis = self.constant(np.array([-1], np.int64))
        peak = self.op("ReduceMax", value if after_gelu else self.op("Abs", value), last_axis)
        peak = self.op("Max", peak, self.constant(np.array(least, np.float32)))
        step = self.constant(np.array(1 / (255 - zero), np.float32))
        zero_point = self.constant(np.array(zero, np.uint8))
        quantised = self.op("QuantizeLinear", self.op("Div", value, peak), step, zero_point)
        products = []
        for matrix in matrices:
            levels, steps = quantise_columns(matrix.T)
            weights, scales = self.constant(levels), self.constant(steps)
            product = self.op("MatMulIntegerToFloat", quantised, weights, step, scales, zero_point)
            products.append(self.op("Mul", product, peak))
        return products

    def _add_and_norm(self, value: str, skip: str, name: str, *bias: str) -> str:
        gain, shift = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        # Measured: faster than the fused SkipLayerNormalization.
        for addend in (skip, *bias):
            value = self.op("Add", value, addend)
        return self.op("LayerNormalization", value, gain, shift, epsilon=self._encoder.epsilon)
