"""Write an encoder, with a pack's adapters and heads, as ONNX Runtime's fused operators.

The model is cut into stages, one for each head, so that a sentence can stop early. A batch holds
sentences of one length, so there is no padding and no mask.

Int8 activations are scaled for each token, not each batch as ONNX Runtime's own quantiser does:
that is more exact, and makes a sentence's score independent of its neighbours.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

from suggestmine.encoder.weights import EncoderWeights

# Without VNNI, x86 adds two u8 x s8 products in 16 bits. 255 * 64 * 2 fits; 8-bit weights don't.
WEIGHT_LIMIT = 64
_FUSED = {
    "BiasGelu",
    "MatMulIntegerToFloat",
    "MultiHeadAttention",
}
# What GELU's lowest value, -0.17, may need below zero when a token's highest is at least 2.
_GELU_ZERO, _GELU_MIN_PEAK = 20, 2.0


def quantise_columns(matrix: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LIMIT
    return np.rint(matrix / scales).astype(np.int8), scales.astype(np.float32)


def build_stage(
    encoder: EncoderWeights, adapted: Mapping[str, NDArray[Any]], layers: range, *, int8: bool
) -> ModelProto:
    """`ids` and `types` (first stage) or `states` in; `states_out` out, with `logits` and
    `attention` where the pack has a head after the last of these layers."""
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


def build_student(encoder: EncoderWeights, adapted: Mapping[str, NDArray[Any]]) -> ModelProto:
    """`ids` and `types` in, `logits` out, with none of the encoder's layers."""
    graph = _Graph(encoder, adapted, int8=False)
    graph.student()
    return graph.model()


def build_product(weight: NDArray[Any], *, after_gelu: bool = False) -> ModelProto:
    """`states` times the transpose of one frozen matrix, in the same int8 arithmetic."""
    graph = _Graph(EncoderWeights({"only.weight": weight}, 0, 0, 0.0), {}, int8=True)
    states = graph.input("states", TensorProto.FLOAT, weight.shape[1])
    graph.output(graph.project(states, "only", after_gelu=after_gelu)[0], "states_out")
    return graph.model()


def _standardised(rows: NDArray[Any]) -> NDArray[Any]:
    return (rows - rows.mean(axis=1, keepdims=True)) / np.sqrt(rows.var(axis=1)[:, None] + 1e-5)


class _Graph:
    def __init__(
        self, encoder: EncoderWeights, adapted: Mapping[str, NDArray[Any]], int8: bool
    ) -> None:
        self._encoder = encoder
        self._int8 = int8
        self._tensors = encoder.tensors | {k: v.astype(np.float32) for k, v in adapted.items()}
        self._graph = helper.make_graph([], "stage", [], [])

    def model(self) -> ModelProto:
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(self._graph, opset_imports=opsets, ir_version=10)

    def input(self, name: str, kind: int, *width: int) -> str:
        shape: list[str | int] = ["sentences", "tokens", *width]
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, value: str, name: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def embed(self) -> str:
        ids, types = (self.input(name, TensorProto.INT64) for name in ("ids", "types"))
        words = self._look_up(self._tensors["words.weight"], ids)
        length = self._op("Shape", ids, start=1)
        start = self._constant(np.array([0], np.int64))
        positions = self._op("Slice", self._tensor("positions.weight"), start, length, start)
        typed = self._op("Gather", self._tensor("types.weight"), types)
        return self._add_and_norm(self._op("Add", words, positions), typed, "embedding_norm")

    def layer(self, state: str, name: str) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        bias = self._constant(np.concatenate([self._tensors[f"{part}.bias"] for part in parts]))
        heads = self._encoder.heads
        attended = self._op(
            "MultiHeadAttention", *self.project(state, *parts), bias, num_heads=heads
        )
        (mixed,) = self.project(attended, f"{name}.mix")
        state = self._close_block(state, mixed, f"{name}.mix")
        (up,) = self.project(state, f"{name}.up")
        hidden = self._op("BiasGelu", up, self._tensor(f"{name}.up.bias"))
        (down,) = self.project(hidden, f"{name}.down", after_gelu=True)
        return self._close_block(state, down, f"{name}.down")

    def head(self, state: str, name: str) -> None:
        """Pool the tokens by learned attention, then classify."""
        state = self._op("Add", state, self._bottleneck(state, f"{name}.adapter"))
        state = self._op("Add", state, self._tensor(f"{name}.adapter.up.bias"))
        scores = self._op("Transpose", self._matmul(state, f"{name}.focus"), perm=[0, 2, 1])
        attention = self._op("Softmax", scores, axis=-1)
        pooled = self._op("Flatten", self._op("MatMul", attention, state))
        self.output(self._linear(pooled, f"{name}.out"), "logits")
        self.output(attention, "attention")

    def student(self) -> None:
        """Its word vectors depend on no sentence, so they are worked out here, as a table."""
        own = {name.removeprefix("student."): array for name, array in self._tensors.items()}

        def linear(rows: NDArray[Any], name: str) -> NDArray[Any]:
            return rows @ own[f"{name}.weight"].T + own[f"{name}.bias"]

        embeddings = _standardised(self._encoder.tensors["words.weight"])
        senses = np.maximum(linear(embeddings, "lexicon_in"), 0)
        words = _standardised(linear(senses, "lexicon_out"))
        ids, types = (
            self._op("Transpose", self.input(name, TensorProto.INT64)) for name in ("ids", "types")
        )
        typed = self._op("Gather", self._tensor("student.types.weight"), types)

        def gates(name: str) -> NDArray[Any]:
            """Both directions, from torch's order of gates (i, f, c, o) to ONNX's (i, o, f, c)."""
            both = np.stack([own[f"reader.{name}_l0"], own[f"reader.{name}_l0_reverse"]])
            return np.concatenate([np.split(both, 4, axis=1)[n] for n in (0, 3, 1, 2)], axis=1)

        biases = np.hstack([gates("bias_ih"), gates("bias_hh")])
        states = self._op(
            "LSTM",
            self._op("Add", self._look_up(words, ids), typed),
            *map(self._constant, (gates("weight_ih"), gates("weight_hh"), biases)),
            direction="bidirectional",
            hidden_size=own["reader.weight_hh_l0"].shape[1],
        )
        tokens = self._constant(np.array([0], np.int64))
        peaks = self._op("ReduceMax", states, tokens, keepdims=0)
        pooled = self._op("Flatten", self._op("Transpose", peaks, perm=[1, 0, 2]))
        hidden = self._op("Relu", self._linear(pooled, "student.hidden"))
        bag = self._op("ReduceMean", self._look_up(linear(senses, "bag"), ids), tokens, keepdims=0)
        self.output(self._op("Add", self._linear(hidden, "student.out"), bag), "logits")

    def _close_block(self, state: str, update: str, name: str) -> str:
        """Add the block's bias, its adapter if the pack has one, and the residual; normalise."""
        bias, adapter = self._tensors[f"{name}.bias"], f"{name}_adapter"
        if f"{adapter}.up.bias" in self._tensors:
            update = self._op("Add", update, self._bottleneck(update, adapter, bias))
            bias = bias + self._tensors[f"{adapter}.up.bias"]
        return self._add_and_norm(update, state, f"{name}_norm", self._constant(bias))

    def _bottleneck(self, value: str, name: str, pending_bias: NDArray[Any] | None = None) -> str:
        """An adapter's branch, short of its last bias. It stays in floating point."""
        bias = self._tensors[f"{name}.down.bias"]
        if pending_bias is not None:
            bias = bias + self._tensors[f"{name}.down.weight"] @ pending_bias
        narrow = self._op("BiasGelu", self._matmul(value, f"{name}.down"), self._constant(bias))
        return self._matmul(narrow, f"{name}.up")

    def project(self, value: str, *names: str, after_gelu: bool = False) -> list[str]:
        """Multiply by each of the encoder's matrices, leaving the bias to the next operator."""
        if not self._int8:
            return [self._matmul(value, name) for name in names]
        zero, least = (_GELU_ZERO, _GELU_MIN_PEAK) if after_gelu else (128, 1e-20)
        last_axis = self._constant(np.array([-1], np.int64))
        peak = self._op("ReduceMax", value if after_gelu else self._op("Abs", value), last_axis)
        peak = self._op("Max", peak, self._constant(np.array(least, np.float32)))
        step = self._constant(np.array(1 / (255 - zero), np.float32))
        zero_point = self._constant(np.array(zero, np.uint8))
        quantised = self._op("QuantizeLinear", self._op("Div", value, peak), step, zero_point)
        products = []
        for name in names:
            levels, steps = quantise_columns(self._tensors[f"{name}.weight"].T)
            weights, scales = self._constant(levels), self._constant(steps)
            product = self._op("MatMulIntegerToFloat", quantised, weights, step, scales, zero_point)
            products.append(self._op("Mul", product, peak))
        return products

    def _add_and_norm(self, value: str, skip: str, name: str, *bias: str) -> str:
        gain, shift = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")
        # Measured: faster than the fused SkipLayerNormalization.
        for addend in (skip, *bias):
            value = self._op("Add", value, addend)
        return self._op("LayerNormalization", value, gain, shift, epsilon=self._encoder.epsilon)

    def _look_up(self, table: NDArray[Any], ids: str) -> str:
        # Half precision halves the file, most of which is this table.
        rows = self._op("Gather", self._constant(table.astype(np.float16)), ids)
        return self._op("Cast", rows, to=TensorProto.FLOAT)

    def _linear(self, value: str, name: str) -> str:
        return self._op("Add", self._matmul(value, name), self._tensor(f"{name}.bias"))

    def _matmul(self, value: str, name: str) -> str:
        return self._op("MatMul", value, self._constant(self._tensors[f"{name}.weight"].T))

    def _tensor(self, name: str) -> str:
        return self._constant(self._tensors[name])

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def _op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"v{len(self._graph.node)}"
        domain = "com.microsoft" if operator in _FUSED else ""
        self._graph.node.append(
            helper.make_node(operator, inputs, [name], domain=domain, **attributes)
        )
        return name
