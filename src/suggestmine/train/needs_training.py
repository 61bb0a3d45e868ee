"""Train a needs pack: tags, natures, and vectors for "same need" and "same theme", all at once."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from suggestmine.encoder.locating import DEFAULT_ENCODER, locate
from suggestmine.encoder.packs import check_pack_target, write_pack
from suggestmine.encoder.tokens import Windower
from suggestmine.encoder.weights import read_weights
from suggestmine.grouping.need_sets import NeedSet
from suggestmine.grouping.needs_model import TASK
from suggestmine.progress import QUIET, Progress
from suggestmine.text.normalise import short_hash
from suggestmine.train.checkpoint import Checkpoint, load_optimiser, optimiser_sections
from suggestmine.train.hardware import Hardware
from suggestmine.train.needs_batches import NeedsBatch, NeedsData
from suggestmine.train.needs_network import NeedsNetwork

_WARM_UP, _CHECKPOINT_SECONDS = 0.06, 60.0
_NEED_TEMPERATURE, _THEME_TEMPERATURE = 0.07, 0.15
_THEME_WEIGHT, _TAG_WEIGHT, _WISH_WEIGHT = 0.25, 1.5, 0.5


@dataclass(frozen=True)
class NeedsSettings:
    rank: int = 64
    learning_rate: float = 1.2e-3
    epochs: int = 5
    seed: int = 0


def train_needs(
    sets: Sequence[NeedSet], output: Path, settings: NeedsSettings, progress: Progress = QUIET
) -> None:
    """Writes a pack that can mark and embed. It still lacks its stock and its closeness."""
    check_pack_target(output)
    folder = locate(DEFAULT_ENCODER)
    torch.manual_seed(settings.seed)
    network = NeedsNetwork(read_weights(folder), settings.rank)
    path = output.resolve()
    checkpoint = Checkpoint(path.with_name(f"{path.name}.checkpoint"), short_hash(settings, sets))
    _fit(
        network,
        NeedsData(sets, Windower(folder / "tokenizer.json")),
        settings,
        checkpoint,
        progress,
    )
    weights = {name: p.detach().cpu().half().numpy() for name, p in network.trainable().items()}
    write_pack(output, task=TASK, encoder=DEFAULT_ENCODER, settings={}, weights=weights, card="")
    checkpoint.path.unlink(missing_ok=True)


def _fit(
    network: NeedsNetwork,
    data: NeedsData,
    settings: NeedsSettings,
    checkpoint: Checkpoint,
    progress: Progress,
) -> None:
    hardware = Hardware.detect(network)
    parameters = network.to(hardware.device).trainable()
    for frozen in (p for p in network.parameters() if not p.requires_grad):
        frozen.data = frozen.bfloat16() if hardware.precision == "bfloat16" else frozen.data
    optimiser = torch.optim.AdamW(parameters.values(), weight_decay=0.01, fused=True)
    first = 0
    if saved := checkpoint.load():
        sections, first = saved[0], saved[1]["step"]
        network.load_state_dict(sections["current"], strict=False)
        load_optimiser(optimiser, sections)
    random, steps, saved_at = (
        np.random.default_rng(settings.seed),
        settings.epochs * len(data),
        time.monotonic(),
    )
    batches = (batch for _ in range(settings.epochs) for batch in data.epoch(random))
    for step, batch in islice(enumerate(batches, 1), first, None):
        done = step / (steps + 1)
        rate = settings.learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        optimiser.param_groups[0]["lr"] = rate
        with hardware.autocast():
            states = network.token_states(batch.texts)
        optimiser.zero_grad()
        _loss(network, states, batch).backward()
        torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimiser.step()
        progress.step("Training", step, steps)
        if time.monotonic() - saved_at >= _CHECKPOINT_SECONDS:
            checkpoint.save(
                {"current": dict(parameters), **optimiser_sections(optimiser)}, {"step": step}
            )
            saved_at = time.monotonic()


def _loss(network: NeedsNetwork, states: Tensor, batch: NeedsBatch) -> Tensor:
    spans, tags, wishes = (
        torch.tensor(values, device=states.device)
        for values in (batch.spans, batch.tags, batch.wishes)
    )
    tag_logits, wish_logits, vectors = network.needs(states, spans)
    of_themes = functional.normalize(network.needs.theme(vectors))
    wish_loss = functional.binary_cross_entropy_with_logits(wish_logits[: len(wishes)], wishes)
    return (
        _contrast(vectors[: len(batch.needs)], batch.needs, _NEED_TEMPERATURE)
        + _THEME_WEIGHT * _contrast(of_themes, batch.themes, _THEME_TEMPERATURE)
        + _TAG_WEIGHT * functional.cross_entropy(tag_logits, tags)
        + _WISH_WEIGHT * wish_loss
    )


def _contrast(vectors: Tensor, labels: list[str], temperature: float) -> Tensor:
    """Each vector is drawn to the others with its label, against the rest of the batch."""
    itself = torch.eye(len(labels), dtype=torch.bool, device=vectors.device)
    same = torch.from_numpy(np.equal.outer(labels, labels)).to(vectors.device) & ~itself
    chances = (vectors @ vectors.T / temperature).masked_fill(itself, -1e4).log_softmax(1)
    return -((chances * same).sum(1) / same.sum(1).clamp(min=1)).mean()
