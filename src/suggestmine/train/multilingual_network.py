"""The multilingual model in torch: the encoder's upper layers, under the heads of a suggestions
pack and of a needs pack at once.

The lower layers stay as they are. They hold most of what makes languages alike, and ONNX Runtime
runs them at a third of the cost of training them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from suggestmine.encoder.weights import EncoderWeights
from suggestmine.grouping.spans import TAGS
from suggestmine.train.int8 import Int8Linear
from suggestmine.train.needs_network import ROW_TOKENS, packed_starts
from suggestmine.train.network import Adapter, Head, Layer

FROZEN_LAYERS, _EXITS = 6, (7, 9)
_RANK, _HEAD_WIDTH, _HIDDEN, _SPACE_HIDDEN = 32, 64, 256, 768


class Read(NamedTuple):
    logits: list[Tensor]  # each head's (texts, kinds + domains), the last head last
    states: Tensor  # (tokens, width): every text's, one after another
    own: Tensor  # (texts, tokens): which tokens are whose


class _Changed(nn.Module):
    """A frozen matrix in int8 and, beside it, a change of low rank that assembly adds in."""

    def __init__(self, frozen: nn.Linear, after_gelu: bool) -> None:
        super().__init__()
        self.frozen = Int8Linear(frozen, after_gelu)
        self.change_down = nn.Parameter(nn.Linear(frozen.in_features, _RANK).weight)
        self.change_up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, states: Tensor) -> Tensor:
        narrow = states.flatten(0, 1) @ self.change_down.T
        changed = torch.addmm(self.frozen(states).flatten(0, 1), narrow, self.change_up.T)
        return changed.unflatten(0, states.shape[:2])


class MappedNeedsHeads(nn.Module):
    """A needs pack's heads, and a map from this encoder's vectors to another pack's, as wide."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden, self.tags = nn.Linear(width, _HIDDEN), nn.Linear(3 * _HIDDEN, len(TAGS))
        self.wish = nn.Linear(_HIDDEN, 1)
        self.focus = nn.Linear(width, 1, bias=False)
        self.space = nn.Linear(width, width)
        self.space_in = nn.Linear(width, _SPACE_HIDDEN)
        self.space_out = nn.Linear(_SPACE_HIDDEN, width)
        nn.init.zeros_(self.focus.weight)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Each token's tag logits, and its log odds of a wish: a span's are their mean."""
        hidden = self.hidden(states).relu()
        around = torch.cat([hidden.roll(1, 0), hidden, hidden.roll(-1, 0)], dim=1)
        return self.tags(around), self.wish(hidden).squeeze(1)

    def pooled(self, states: Tensor, within: Tensor) -> Tensor:
        return _pooled(self.focus, states, within)

    def mapped(self, pooled: Tensor) -> Tensor:
        bent = self.space_out(self.space_in(pooled).relu())
        return functional.normalize(self.space(pooled) + bent)


class MultilingualNetwork(nn.Module):
    def __init__(self, encoder: EncoderWeights, outputs: int) -> None:
        super().__init__()
        upper = range(FROZEN_LAYERS, encoder.layers)
        self.layers = nn.ModuleDict({str(n): _changed_layer(encoder, n) for n in upper})
        self.heads = nn.ModuleDict(
            {str(n): Head(encoder.width, _HEAD_WIDTH, outputs) for n in [*_EXITS, encoder.layers]}
        )
        self.needs = MappedNeedsHeads(encoder.width)

    def forward(self, texts: Sequence[Tensor]) -> Read:
        """From each text's (tokens, width) after the frozen layers."""
        lengths = [len(text) for text in texts]
        starts, rows = packed_starts(lengths)
        places = torch.cat([torch.arange(a, a + n) for a, n in zip(starts, lengths, strict=True)])
        owners = torch.arange(len(texts)).repeat_interleave(torch.tensor(lengths))
        own = owners == torch.arange(len(texts))[:, None]
        seats = torch.full((rows * ROW_TOKENS,), -1).index_copy(0, places, owners).view(rows, -1)
        visible = seats[:, None, :, None] == seats[:, None, None]
        flat = torch.cat(list(texts))
        states = flat.new_zeros(seats.numel(), flat.shape[1]).index_copy(0, places, flat)
        states, logits = states.view(rows, ROW_TOKENS, -1), []
        for number, layer in self.layers.items():
            states = layer(states, visible)
            if (depth := str(int(number) + 1)) in self.heads:
                flat = states.flatten(0, 1).index_select(0, places)
                logits.append(_classified(self.heads[depth], flat, own))
        return Read(logits, flat, own)

    def trainable(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}


def _changed_layer(encoder: EncoderWeights, number: int) -> Layer:
    layer = Layer(encoder, 1).requires_grad_(False)
    for name, part in list(layer.named_children()):
        if isinstance(part, Adapter):
            setattr(layer, name, nn.Identity())
            continue
        for role, parameter in part.named_parameters():
            parameter.copy_(torch.tensor(encoder.tensors[f"layers.{number}.{name}.{role}"]))
        if isinstance(part, nn.Linear):
            setattr(layer, name, _Changed(part, after_gelu=name == "down"))
    return layer


def _classified(head: nn.Module, states: Tensor, own: Tensor) -> Tensor:
    adapter, focus, out = map(head.get_submodule, ("adapter", "focus", "out"))
    return out(_pooled(focus, adapter(states), own))


def _pooled(focus: nn.Module, states: Tensor, within: Tensor) -> Tensor:
    return focus(states).T.masked_fill(~within, -torch.inf).softmax(-1) @ states
