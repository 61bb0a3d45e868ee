"""The multilingual model's loss: kinds, domains, tags, natures, and another pack's vectors."""

from collections import deque
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from suggestmine.encoder.weights import Floats
from suggestmine.grouping.spans import OUTSIDE
from suggestmine.suggestions.kinds import KINDS, PROBLEM, REQUEST
from suggestmine.train.batches import NO_DOMAIN
from suggestmine.train.lesson_batches import LessonBatch
from suggestmine.train.multilingual_network import MappedNeedsHeads, Read
from suggestmine.train.needs_batches import UNTAGGED

_DOMAIN_WEIGHT, _EXIT_WEIGHT, _TAG_WEIGHT, _WISH_WEIGHT, _REVIEW_WEIGHT = 0.2, 0.15, 1.0, 0.5, 1.0
_COSINE_WEIGHT, _RANKING_WEIGHT, _TEMPERATURE = 4.0, 0.4, 0.08
_RIVALS = 1024
# The map is cheap to train and has the most to learn, so it also goes over recent mentions again.
_REPLAYED = 192


class Objective:
    def __init__(self, heads: MappedNeedsHeads, domains: Sequence[str], rivals: Floats) -> None:
        """A vector must rank the `rivals`, which are other targets, as its own target does."""
        self._heads, self._rivals = heads, torch.from_numpy(rivals)
        self._domains: dict[str | None, int] = {name: n for n, name in enumerate(domains)}
        self._recent: deque[tuple[Tensor, Tensor]] = deque(maxlen=len(rivals) // 2 + 1)

    def __call__(self, read: Read, batch: LessonBatch) -> dict[str, Tensor]:
        """The weighted parts."""
        tag_logits, wishes = self._heads(read.states)
        tags = torch.tensor(batch.tags)
        tag_loss = functional.cross_entropy(tag_logits, tags, reduction="sum")
        parts = self._of_sentences(read.logits, batch)
        parts["tags"] = _TAG_WEIGHT * tag_loss / (tags != UNTAGGED).sum().clamp(min=1)
        if batch.targets:
            parts |= self._of_mentions(read.states, wishes, batch)
        if batch.reviews:
            inside = read.own * (1.001 - tag_logits.detach().softmax(-1)[:, OUTSIDE])
            parts["reviews"] = _of_reviews(read.logits[-1], inside @ wishes / inside.sum(1), batch)
        return parts

    def _of_sentences(self, logits: list[Tensor], batch: LessonBatch) -> dict[str, Tensor]:
        allowed = torch.tensor([[kind in e.kinds for kind in KINDS] for e in batch.lessons])
        domains = torch.tensor([self._domains.get(e.domain, NO_DOMAIN) for e in batch.lessons])
        *early, last = (head[:, : len(KINDS)] for head in logits)
        kinds = -last.log_softmax(-1).masked_fill(~allowed, -torch.inf).logsumexp(-1)
        copying = [functional.cross_entropy(head, last.detach().softmax(-1)) for head in early]
        placing = [
            functional.cross_entropy(head[:, len(KINDS) :], domains, reduction="none").mean()
            for head in logits
        ]
        return {
            "kinds": kinds.mean(),
            "exits": _EXIT_WEIGHT * torch.stack(copying).sum(),
            "domains": _DOMAIN_WEIGHT * torch.stack(placing).mean(),
        }

    def _of_mentions(self, states: Tensor, wishes: Tensor, batch: LessonBatch) -> dict[str, Tensor]:
        starts, ends, are_wishes, vectors = zip(*batch.targets, strict=True)
        places, targets = torch.arange(len(states)), torch.from_numpy(np.array(vectors))
        within = (torch.tensor(starts)[:, None] <= places) & (places < torch.tensor(ends)[:, None])
        wish = functional.binary_cross_entropy_with_logits(
            within.float() @ wishes / within.sum(1), torch.tensor(are_wishes).float()
        )
        pooled = self._heads.pooled(states, within)
        self._recent.extend(zip(pooled.detach(), targets, strict=True))
        again = [self._recent[n] for n in torch.randint(len(self._recent), (_REPLAYED,)).tolist()]
        return {
            "wishes": _WISH_WEIGHT * wish,
            "vectors": self._distance(pooled, targets),
            "replay": self._distance(*map(torch.stack, zip(*again, strict=True))),
        }

    def _distance(self, pooled: Tensor, targets: Tensor) -> Tensor:
        vectors = self._heads.mapped(pooled)
        drawn = self._rivals[torch.randint(len(self._rivals), (_RIVALS,))]
        rivals = torch.cat([targets, drawn]).T / _TEMPERATURE
        ours, theirs = ((rows @ rivals).log_softmax(1) for rows in (vectors, targets))
        ranking = functional.kl_div(ours, theirs, reduction="batchmean", log_target=True)
        return _COSINE_WEIGHT * (1 - (vectors * targets).sum(1).mean()) + _RANKING_WEIGHT * ranking


def _of_reviews(logits: Tensor, wishes: Tensor, batch: LessonBatch) -> Tensor:
    """A review has a need, a wish or a fault as surely as its strongest sentence for each."""
    needs = logits[:, : len(KINDS)].softmax(-1)[:, [REQUEST, PROBLEM]].sum(1)
    chances = torch.stack([needs, needs * wishes.sigmoid(), needs * (-wishes).sigmoid()], dim=1)
    strongest = torch.stack([chances[own].amax(0) for own, _ in batch.reviews])
    truth = [[r.has_wish or r.has_fault, r.has_wish, r.has_fault] for _, r in batch.reviews]
    loss = functional.binary_cross_entropy(
        strongest.clamp(1e-5, 1 - 1e-5), torch.tensor(truth).float(), reduction="sum"
    )
    return _REVIEW_WEIGHT * loss / len(batch.lessons)
