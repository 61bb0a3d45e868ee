"""Run the frozen matrices in int8 while training, forward and backward.

They take most of a step's time, and the adapters then learn on the very arithmetic that will
serve them.
"""

from typing import Any

import torch
from torch import Tensor, nn

from suggestmine.encoder.graph import build_product
from suggestmine.encoder.runtime import Session, open_session
from suggestmine.train.network import AdaptedEncoder


def use_int8(network: AdaptedEncoder) -> None:
    for layer in network.layers:
        for name, part in list(layer.named_children()):
            if isinstance(part, nn.Linear) and not part.weight.requires_grad:
                setattr(layer, name, Int8Linear(part, after_gelu=name == "down"))


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, after_gelu: bool) -> None:
        super().__init__()
        weight = linear.weight.numpy()
        self.bias = linear.bias
        # Each of the many sessions would otherwise hold on to its own peak of memory.
        self._forward, self._backward = (
            open_session(graph.SerializeToString(), keep_memory=False)
            for graph in (build_product(weight, after_gelu=after_gelu), build_product(weight.T))
        )

    def forward(self, states: Tensor) -> Tensor:
        return _Product.apply(states, self._forward, self._backward, self.bias)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, states: Tensor, ahead: Session, back: Session, bias: Tensor
    ) -> Tensor:
        context.back = back
        return _run(ahead, states).add_(bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        return _run(context.back, gradient), None, None, None


def _run(session: Session, states: Tensor) -> Tensor:
    return torch.from_numpy(session.run(None, {"states": states.detach().contiguous().numpy()})[0])
