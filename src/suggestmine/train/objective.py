"""The loss: cross-entropy for both tiers, with the early heads learning from the last."""

from functools import cache, partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from suggestmine.suggestions.kinds import KINDS, NONE
from suggestmine.train.batches import Batch
from suggestmine.train.network import AdaptedEncoder

_DOMAIN_WEIGHT = 0.3
# The second tier is for findings, but other sentences teach a domain's words too.
_DOMAIN_WEIGHT_OF_OTHERS = 0.2
_EXIT_WEIGHT = 0.2
_DROPOUT = 0.1


def batch_loss(
    network: AdaptedEncoder, batch: Batch, random: np.random.Generator, mixup: float = 0.0
) -> tuple[Tensor, Tensor]:
    """The weighted sum over the batch, and each row's own loss on its kind.

    With `mixup`, each row's embeddings are mixed with the row's before it.
    """
    states, real = network.embed(batch.ids, batch.types), batch.real
    blend = 0.5 + abs(random.beta(mixup, mixup) - 0.5) if mixup else 1.0
    if blend < 1:
        states, real = blend * states + (1 - blend) * states.roll(1, 0), real | real.roll(1, 0)
    *early, last = (logits.float() for logits in network(states, real, partial(_dropout, random)))
    own = _kind_loss(last, batch.allowed)
    total = blend * batch.weights @ (own + _domain_loss(last, batch))
    if blend < 1:
        other = Batch(*(tensor.roll(1, 0) for tensor in vars(batch).values()))
        theirs = _kind_loss(last, other.allowed) + _domain_loss(last, other)
        total = total + (1 - blend) * other.weights @ theirs
    target = last[:, : len(KINDS)].detach().softmax(-1)
    for logits in early:
        copying = functional.cross_entropy(logits[:, : len(KINDS)], target, reduction="none")
        total = total + _EXIT_WEIGHT * batch.weights @ (copying + _domain_loss(logits, batch))
    return total, own.detach()


def _dropout(random: np.random.Generator, states: Tensor) -> Tensor:
    """A random slice of one long mask: torch draws fresh masks slowly on a processor."""
    size = states.numel()
    mask = _long_mask(1 << max(20, size.bit_length() + 1), states.device)
    start = int(random.integers(len(mask) - size))
    return states * mask[start : start + size].view(states.shape)


@cache
def _long_mask(size: int, device: torch.device) -> Tensor:
    kept = np.random.default_rng(0).random(size) > _DROPOUT
    return torch.from_numpy(kept).to(device) / (1 - _DROPOUT)


def _kind_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Minus the log probability of any allowed kind, so yes-or-no labels train the same head."""
    log_probabilities = logits[:, : len(KINDS)].log_softmax(-1)
    return -log_probabilities.masked_fill(~allowed, -torch.inf).logsumexp(-1)


def _domain_loss(logits: Tensor, batch: Batch) -> Tensor:
    if logits.shape[1] == len(KINDS):
        return torch.zeros_like(batch.weights)
    loss = functional.cross_entropy(logits[:, len(KINDS) :], batch.domains, reduction="none")
    return loss * torch.where(batch.allowed[:, NONE], _DOMAIN_WEIGHT_OF_OTHERS, _DOMAIN_WEIGHT)
