"""The needs model in torch. `grouping/needs_model.py` runs it from tensors of the same names."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from suggestmine.encoder.weights import EncoderWeights
from suggestmine.grouping.spans import TAGS
from suggestmine.train.network import AdaptedEncoder, Dropout

_HIDDEN, _THEME_WIDTH = 256, 128
_ROWS_AT_ONCE = 24  # of similar length, so that little is padding


class NeedsHeads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden, self.tags = nn.Linear(width, _HIDDEN), nn.Linear(_HIDDEN, len(TAGS))
        self.wish = nn.Linear(_HIDDEN, 1)
        self.focus = nn.Linear(width, 1, bias=False)
        self.theme = nn.Linear(width, _THEME_WIDTH, bias=False)
        nn.init.zeros_(self.focus.weight)
        nn.init.orthogonal_(self.theme.weight)

    def forward(self, states: Tensor, spans: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For (tokens, width) and (spans, 2): tag logits, wish logits and unit vectors."""
        hidden, places = self.hidden(states).relu(), torch.arange(len(states), device=spans.device)
        within = (spans[:, :1] <= places) & (places < spans[:, 1:])
        attention = self.focus(states).T.masked_fill(~within, -torch.inf).softmax(-1)
        wish = self.wish(within / within.sum(1, keepdim=True) @ hidden).squeeze(1)
        return self.tags(hidden), wish, functional.normalize(attention @ states)


class NeedsNetwork(AdaptedEncoder):
    def __init__(self, encoder: EncoderWeights, adapter_width: int) -> None:
        super().__init__(encoder, 1, adapter_width)
        self.heads = nn.ModuleDict()
        self.needs = NeedsHeads(encoder.width)

    def token_states(self, texts: Sequence[list[int]], dropout: Dropout) -> Tensor:
        """(tokens, width): every text's, one after another."""
        device, found = self.words.weight.device, {}
        order = np.argsort([len(ids) for ids in texts], kind="stable")
        for rows in np.array_split(order, -(-len(texts) // _ROWS_AT_ONCE)):
            padded = [torch.tensor(texts[row], device=device) for row in rows]
            ids = nn.utils.rnn.pad_sequence(padded, batch_first=True, padding_value=-1)
            states = self.embed(ids.clamp(min=0), torch.zeros_like(ids))
            for layer in self.layers:
                states = layer(states, self.visible(ids >= 0), dropout)
            own = states[ids >= 0].split([len(text) for text in padded])
            found.update(zip(rows.tolist(), own, strict=True))
        return torch.cat([found[row] for row in range(len(texts))]).float()
