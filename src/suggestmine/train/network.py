"""A frozen transformer with bottleneck adapters and attention-pooling heads, in torch.

`encoder/graph.py` writes the same computation as ONNX, from tensors of the same names.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from suggestmine.encoder.weights import EncoderWeights

# The caller supplies dropout, so that threads share no random state.
Dropout = Callable[[Tensor], Tensor]


def no_dropout(states: Tensor) -> Tensor:
    return states


class Adapter(nn.Module):
    """Down to `narrow`, a non-linearity, back up, plus the input. It starts as the identity."""

    def __init__(self, width: int, narrow: int) -> None:
        super().__init__()
        self.down = nn.Linear(width, narrow)
        self.up = nn.Linear(narrow, width)
        nn.init.zeros_(self.up.weight)
        nn.init.zeros_(self.up.bias)

    def forward(self, states: Tensor) -> Tensor:
        return states + self.up(functional.gelu(self.down(states)))


class Layer(nn.Module):
    mix_adapter: nn.Module
    down_adapter: nn.Module

    def __init__(self, encoder: EncoderWeights, narrow: int) -> None:
        super().__init__()
        width, inner = encoder.width, len(encoder.tensors["layers.0.up.bias"])
        self.heads = encoder.heads
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.up, self.down = nn.Linear(width, inner), nn.Linear(inner, width)
        self.mix_norm, self.down_norm = (nn.LayerNorm(width, encoder.epsilon) for _ in range(2))
        self.mix_adapter, self.down_adapter = (Adapter(width, narrow) for _ in range(2))

    def forward(
        self, states: Tensor, visible: Tensor | None = None, dropout: Dropout = no_dropout
    ) -> Tensor:
        mixed = self.mix(self.attended(states, visible))
        states = self.mix_norm(states + self.mix_adapter(dropout(mixed)))
        update = self.down(self.neurons(states))
        return self.down_norm(states + self.down_adapter(dropout(update)))

    def attended(self, states: Tensor, visible: Tensor | None = None) -> Tensor:
        query, key, value = (
            part(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        # Written out: on a processor, the fused operator's backward pass takes most of a step.
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
        if visible is not None:
            scores = scores.masked_fill(~visible, -torch.inf)
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)

    def neurons(self, states: Tensor) -> Tensor:
        return functional.gelu(self.up(states))


class Head(nn.Module):
    """Weighs the tokens by learned attention, which starts even, and classifies their sum."""

    def __init__(self, width: int, narrow: int, outputs: int) -> None:
        super().__init__()
        self.adapter = Adapter(width, narrow)
        self.focus = nn.Linear(width, 1, bias=False)
        self.out = nn.Linear(width, outputs)
        nn.init.zeros_(self.focus.weight)

    def forward(self, states: Tensor, real: Tensor, dropout: Dropout) -> Tensor:
        states = self.adapter(states)
        attention = self.focus(states).squeeze(-1).masked_fill(~real, -torch.inf).softmax(-1)
        pooled = (attention.unsqueeze(1) @ states).squeeze(1)
        return self.out(dropout(pooled))


class AdaptedEncoder(nn.Module):
    """`exits` are the numbers of layers after which an early head stands."""

    def __init__(
        self,
        encoder: EncoderWeights,
        outputs: int,
        adapter_width: int,
        exits: Sequence[int] = (),
        *,
        causal: bool = False,
    ) -> None:
        super().__init__()
        self.causal = causal
        self.words, self.positions, self.types = (
            nn.Embedding.from_pretrained(torch.tensor(encoder.tensors[f"{name}.weight"]))
            for name in ("words", "positions", "types")
        )
        self.embedding_norm = nn.LayerNorm(encoder.width, encoder.epsilon)
        self.layers = nn.ModuleList(Layer(encoder, adapter_width) for _ in range(encoder.layers))
        self.heads = nn.ModuleDict(
            {str(n): Head(encoder.width, adapter_width, outputs) for n in [*exits, encoder.layers]}
        )
        for name, parameter in self.named_parameters():
            if not is_new(name):
                parameter.requires_grad_(False).copy_(torch.tensor(encoder.tensors[name]))

    def embed(self, ids: Tensor, types: Tensor) -> Tensor:
        positions = self.positions.weight[: ids.shape[1]]
        return self.embedding_norm(self.words(ids) + positions + self.types(types))

    def forward(self, states: Tensor, real: Tensor, dropout: Dropout = no_dropout) -> list[Tensor]:
        """Each head's logits, the last head's last. `real` is false for padding."""
        visible = self.visible(real)
        logits = []
        for depth, layer in enumerate(self.layers, 1):
            states = layer(states, visible, dropout)
            if str(depth) in self.heads:
                logits.append(self.heads[str(depth)](states, real, dropout))
        return logits

    def visible(self, real: Tensor) -> Tensor:
        """The attention mask: which tokens each token may read."""
        keys = real[:, None, None, :]
        return keys & real.new_ones(real.shape[1], real.shape[1]).tril() if self.causal else keys

    def trainable(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}


def is_new(name: str) -> bool:
    """Whether a parameter belongs to the pack and not to the pretrained encoder."""
    return name.startswith("heads.") or "_adapter." in name
