"""An encoder with only its most useful attention heads and neurons, as a start for a student."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, cast

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from suggestmine.encoder.narrowed import FEEDING, as_differences
from suggestmine.encoder.runtime import Feed
from suggestmine.encoder.weights import EncoderWeights
from suggestmine.train.network import AdaptedEncoder, Layer

_INNER = {"mix": Layer.attended, "down": Layer.neurons}
_RIDGE = 0.01


class NarrowEncoder(nn.Module):
    @torch.no_grad()
    def __init__(
        self, encoder: EncoderWeights, sample: Sequence[Feed], heads: int, neurons: int
    ) -> None:
        """`sample` shows which to keep, and how each block can make up for the rest."""
        super().__init__()
        network = AdaptedEncoder(encoder, 1, 1)
        self._encoder, self._embed, self.layers = encoder, network.embed, network.layers
        self._kept: dict[str, NDArray[Any]] = {}
        units = {"mix": (heads, encoder.width // encoder.heads), "down": (neurons, 1)}
        ours = theirs = [self._embed(*map(torch.from_numpy, feed.values())) for feed in sample]
        for number, layer in enumerate(cast(Sequence[Layer], self.layers)):
            layer.mix_adapter = layer.down_adapter = nn.Identity()
            whole, layer.heads = deepcopy(layer), heads
            for block, inner in _INNER.items():
                last, norm = getattr(whole, block), getattr(whole, f"{block}_norm")
                values = [inner(whole, states) for states in theirs]
                rows = _most_useful(_flat(values), last.weight, *units[block])
                self._kept[f"layers.{number}.{block}.kept"] = rows.int().numpy()
                for part in FEEDING[block]:
                    own = getattr(whole, part)
                    setattr(layer, part, _linear(own.weight[rows], own.bias[rows]))
                sums = [s + last(v) for s, v in zip(theirs, values, strict=True)]
                values = [inner(layer, states) for states in ours]
                fitted = _least_squares(_flat(values), _flat(sums) - _flat(ours))
                setattr(layer, block, fitted)
                ours = [norm(s + fitted(v)) for s, v in zip(ours, values, strict=True)]
                theirs = list(map(norm, sums))
        self.requires_grad_(True)

    def forward(self, ids: Tensor, types: Tensor) -> Tensor:
        """Each token's last state."""
        states = self._embed(ids, types)
        for layer in self.layers:
            states = layer(states)
        return states

    def stored(self) -> dict[str, NDArray[Any]]:
        trained = {name: tensor.numpy() for name, tensor in self.state_dict().items()}
        return as_differences(self._encoder, self._kept, trained)


def _most_useful(values: Tensor, weight: Tensor, units: int, size: int) -> Tensor:
    """The rows of the units, `size` to each, that move their block's output most."""
    effects = (values.var(0) * weight.square().sum(0)).view(-1, size).sum(1)
    kept = effects.topk(units).indices.sort().values
    return (kept[:, None] * size + torch.arange(size)).flatten()


def _least_squares(inputs: Tensor, targets: Tensor) -> nn.Linear:
    centred = inputs - inputs.mean(0)
    moments = centred.T @ centred
    ridge = _RIDGE * moments.diagonal().mean() * torch.eye(len(moments))
    weight = torch.linalg.solve(moments + ridge, centred.T @ targets).T
    return _linear(weight, targets.mean(0) - weight @ inputs.mean(0))


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], len(weight))
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear


def _flat(batches: Sequence[Tensor]) -> Tensor:
    return torch.cat([batch.flatten(0, 1) for batch in batches])
