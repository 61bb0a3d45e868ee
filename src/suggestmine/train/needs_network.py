"""The needs model in torch. `grouping/needs_model.py` runs it from tensors of the same names."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from suggestmine.encoder.weights import EncoderWeights
from suggestmine.grouping.spans import TAGS
from suggestmine.train.network import AdaptedEncoder, Adapter

_HIDDEN, _THEME_WIDTH = 256, 128
ROW_TOKENS = 64


class NeedsHeads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden, self.tags = nn.Linear(width, _HIDDEN), nn.Linear(3 * _HIDDEN, len(TAGS))
        self.wish = nn.Linear(_HIDDEN, 1)
        self.focus = nn.Linear(width, 1, bias=False)
        self.theme = nn.Linear(width, _THEME_WIDTH, bias=False)
        nn.init.zeros_(self.focus.weight)
        nn.init.orthogonal_(self.theme.weight)

    def forward(self, states: Tensor, spans: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For (tokens, width) and (spans, 2): tag logits, wish logits and unit vectors."""
        places = torch.arange(len(states), device=spans.device)
        within = (spans[:, :1] <= places) & (places < spans[:, 1:])
        tags, wishes = self.of_tokens(states)
        return tags, within / within.sum(1, keepdim=True) @ wishes, self.pooled(states, within)

    def of_tokens(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """For (..., tokens, width): each token's tag logits, and its say in a span's wish logit."""
        hidden = self.hidden(states).relu()
        around = torch.cat([hidden.roll(1, -2), hidden, hidden.roll(-1, -2)], dim=-1)
        return self.tags(around), self.wish(hidden).squeeze(-1)

    def pooled(self, states: Tensor, within: Tensor) -> Tensor:
        """Unit vectors, for spans given as masks of (..., spans, tokens)."""
        attention = torch.where(within, self.focus(states).mT, -torch.inf).softmax(-1)
        return functional.normalize(attention @ states, dim=-1)


class ChangedLinear(nn.Module):
    """A frozen matrix plus a learned change of low rank, which assembly adds in: it costs mining
    nothing, and unlike an adapter it can alter what a token attends to."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = frozen.weight, frozen.bias
        self.change_down = nn.Parameter(nn.Linear(frozen.in_features, rank).weight)
        self.change_up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        weight = torch.addmm(self.weight, self.change_up, self.change_down)
        return functional.linear(states, weight, self.bias)


class NeedsNetwork(AdaptedEncoder):
    def __init__(self, encoder: EncoderWeights, rank: int) -> None:
        super().__init__(encoder, 1, 1)
        self.heads, self.needs = nn.ModuleDict(), NeedsHeads(encoder.width)
        for layer in self.layers:
            for name, part in list(layer.named_children()):
                if isinstance(part, Adapter):
                    setattr(layer, name, nn.Identity())
                elif isinstance(part, nn.Linear):
                    setattr(layer, name, ChangedLinear(part, rank))

    def token_states(self, texts: Sequence[list[int]]) -> Tensor:
        """(tokens, width): every text's, one after another. Texts share rows of one length and
        can't see each other: a processor builds its kernels anew for each shape."""
        starts, rows = packed_starts([len(text) for text in texts])
        tokens = [
            (start + position, token, position, owner)
            for owner, (start, text) in enumerate(zip(starts, texts, strict=True), 1)
            for position, token in enumerate(text)
        ]
        table = torch.tensor(tokens, device=self.words.weight.device).T
        packed = table.new_zeros(3, rows * ROW_TOKENS).index_copy(1, table[0], table[1:])
        ids, positions, owners = packed.unflatten(1, (-1, ROW_TOKENS))
        states = self.words(ids) + self.positions(positions) + self.types.weight[0]
        states, visible = (
            self.embedding_norm(states),
            owners[:, None, :, None] == owners[:, None, None],
        )
        for layer in self.layers:
            states = layer(states, visible)
        return states.flatten(0, 1)[table[0]].float()


def packed_starts(lengths: Sequence[int]) -> tuple[list[int], int]:
    """Where each text starts when all share rows of ROW_TOKENS, and how many rows that takes."""
    free: list[int] = []
    starts = [0] * len(lengths)
    for number in sorted(range(len(lengths)), key=lambda number: -lengths[number]):
        length = lengths[number]
        row = next((row for row, room in enumerate(free) if room >= length), len(free))
        free += [ROW_TOKENS] * (row == len(free))
        starts[number] = (row + 1) * ROW_TOKENS - free[row]
        free[row] -= length
    return starts, len(free)
