"""Write an ONNX graph an operator at a time. Each method returns the name of its result."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

_FUSED = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}


class GraphBuilder:
    def __init__(self, tensors: Mapping[str, NDArray[Any]]) -> None:
        self.tensors = {name: np.asarray(array, np.float32) for name, array in tensors.items()}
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

    def look_up(self, table: NDArray[Any], ids: str) -> str:
        # Half precision halves the file, most of which is this table.
        return self._rows(self.constant(table.astype(np.float16)), ids)

    def look_up_in_file(self, file: str, shape: Sequence[int], ids: str) -> str:
        """In a file of half-precision rows beside the model. ONNX Runtime maps it into memory, so
        the words that no text has cost nothing."""
        table = self._graph.initializer.add(name=file, data_type=TensorProto.FLOAT16, dims=shape)
        table.data_location = TensorProto.EXTERNAL
        table.external_data.add(key="location", value=file)
        return self._rows(file, ids)

    def _rows(self, table: str, ids: str) -> str:
        return self.op("Cast", self.op("Gather", table, ids), to=TensorProto.FLOAT)

    def linear(self, value: str, name: str) -> str:
        return self.op("Add", self.matmul(value, name), self.tensor(f"{name}.bias"))

    def matmul(self, value: str, name: str) -> str:
        return self.op("MatMul", value, self.constant(self.tensors[f"{name}.weight"].T))

    def tensor(self, name: str) -> str:
        return self.constant(self.tensors[name])

    def constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def op(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"v{len(self._graph.node)}"
        domain = "com.microsoft" if operator in _FUSED else ""
        self._graph.node.append(
            helper.make_node(operator, inputs, [name], domain=domain, **attributes)
        )
        return name
