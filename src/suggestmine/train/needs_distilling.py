"""Give a needs pack a student, whose states take the encoder's place under the same heads."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.linalg import sqrtm
from torch import Tensor
from torch.nn import functional

from suggestmine.encoder.locating import DEFAULT_ENCODER, locate
from suggestmine.encoder.packs import Pack, load_pack, write_pack
from suggestmine.encoder.runtime import RunOptions, Runtime
from suggestmine.encoder.weights import read_weights
from suggestmine.grouping.needs_model import SPREAD, TASK, NeedsModel
from suggestmine.grouping.spans import OUTSIDE
from suggestmine.progress import QUIET, Progress
from suggestmine.train.copying import (
    BATCH_TOKENS,
    answered,
    divergence,
    feeds_of,
    teach,
    with_student,
)
from suggestmine.train.narrowing import NarrowEncoder
from suggestmine.train.needs_network import NeedsHeads

_EPOCHS, _RATE, _BATCHES_TO_NARROW = 1, 5e-4, 20
_RIDGE = 0.02
_MENTION_WEIGHT, _PHRASE_WEIGHT, _STATE_WEIGHT, _WISH_WEIGHT = 2.0, 0.5, 0.5, 0.3
_OUTSIDE_WEIGHT, _LONGEST_PHRASE = 0.15, 8


def add_needs_student(folder: Path, texts: Sequence[str], progress: Progress = QUIET) -> None:
    """It holds the encoder's states in memory: 15 MB for 1,000 texts."""
    pack = load_pack(folder, TASK)
    source = pack.encoder or DEFAULT_ENCODER
    encoder = read_weights(locate(source))
    heads = NeedsHeads(encoder.width).requires_grad_(False)
    stored = pack.weights()
    heads.load_state_dict({n: torch.tensor(stored[f"needs.{n}"]) for n in heads.state_dict()})
    runtime = Runtime(source, pack, RunOptions())
    feeds = list(feeds_of([(text, None) for text in texts], runtime.windower, BATCH_TOKENS))
    lessons = list(answered(feeds, lambda f: runtime.relay.last_states(f).astype("f2"), progress))
    torch.manual_seed(0)
    sample = Random(0).choices(feeds, k=_BATCHES_TO_NARROW)
    heads_kept = encoder.heads // 2
    student = NarrowEncoder(encoder.changed(stored), sample, heads_kept, neurons=encoder.width)
    teach(student, lessons, partial(_loss, heads), _EPOCHS, _RATE, pack, progress)
    _rewrite(pack, with_student(pack, student.stored()))


def add_spread(folder: Path, findings: Sequence[str]) -> None:
    """A student misses the finer differences, so its vectors lie closer together. This matrix
    stretches them until the same floors suit them as the encoder's."""

    def moments(*, thorough: bool) -> NDArray[Any]:
        found = NeedsModel(folder, RunOptions(thorough=thorough)).mentions(findings)
        rows = np.array([max(own, key=lambda m: m.sureness).vector for own in found], float)
        return rows.T @ rows * rows.shape[1] / len(rows) + _RIDGE * np.eye(rows.shape[1])

    root, theirs = sqrtm(moments(thorough=False)), moments(thorough=True)
    # The least change that gives ours their moments. On validation data it was needed twice.
    matching = np.linalg.inv(root) @ sqrtm(root @ theirs @ root) @ np.linalg.inv(root)
    pack = load_pack(folder, TASK)
    _rewrite(pack, pack.weights() | {SPREAD: (matching @ matching).astype(np.float16)})


def _rewrite(pack: Pack, weights: Mapping[str, NDArray[Any]]) -> None:
    card = (pack.folder / "README.md").read_text(encoding="utf-8")
    write_pack(
        pack.folder,
        task=TASK,
        encoder=pack.encoder,
        settings=pack.settings,
        weights=weights,
        card=card,
    )


def _loss(heads: NeedsHeads, ours: Tensor, theirs: Tensor) -> Tensor:
    """Mostly on the vector of what the pack marks. A random phrase's counts too, since the
    student's own spans will be a little off."""
    sentences, tokens, _ = theirs.shape
    places = torch.arange(tokens)
    own = (places > 0) & (places < max(2, tokens - 1))
    tags, wishes = heads.of_tokens(theirs)
    inside = (1 - tags.float().softmax(-1)[..., OUTSIDE]) * own
    start = torch.randint(1, max(2, tokens - 1), (sentences, 1))
    end = start + 1 + torch.randint_like(start, 1, _LONGEST_PHRASE)
    marked = inside >= inside.amax(1, keepdim=True) / 2
    within = torch.stack([marked, own & (start <= places) & (places < end)], dim=1)

    our_tags, our_wishes = heads.of_tokens(ours)
    likeness = (heads.pooled(ours, within).float() * heads.pooled(theirs, within)).sum(-1)
    of_mentions, of_phrases = 1 - likeness.mean(0)
    errors = (ours - theirs).square().sum(-1) / theirs.square().sum(-1)
    worth = inside + _OUTSIDE_WEIGHT
    as_logits = (
        functional.pad((odds * marked).sum(1, True) / marked.sum(1, True), (0, 1))
        for odds in (our_wishes, wishes)
    )
    return (
        _MENTION_WEIGHT * of_mentions
        + _PHRASE_WEIGHT * of_phrases
        + _STATE_WEIGHT * (errors * worth).sum() / worth.sum()
        + divergence(our_tags[:, 1:], tags[:, 1:])
        + _WISH_WEIGHT * divergence(*as_logits)
    )
