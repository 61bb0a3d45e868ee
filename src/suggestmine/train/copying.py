"""Teach a student the answers that a pack gave."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.optim import AdamW, Muon, Optimizer

from suggestmine.encoder.packs import STUDENT, Pack
from suggestmine.encoder.runtime import Feed, feed_of
from suggestmine.encoder.tokens import Window, Windower
from suggestmine.progress import Progress
from suggestmine.suggestions.examples import Asked
from suggestmine.text.normalise import short_hash
from suggestmine.train.checkpoint import Checkpoint, load_optimiser, optimiser_sections
from suggestmine.train.hardware import has_bfloat16

Loss = Callable[[Tensor, Tensor], Tensor]  # of the student's answers and the pack's

BATCH_TOKENS = 2000
_TEXTS_AT_ONCE = 10_000
_LEAST_KEPT = 0.8  # of a window's tokens, when it is cut to its batch's length
_WARM_UP, _DECAY, _STEPS_BETWEEN_CHECKPOINTS = 0.02, 0.03, 500


class Answered(NamedTuple):
    feed: Feed
    answers: NDArray[Any]


def feeds_of(texts: Sequence[Asked], windower: Windower, tokens: int) -> Iterator[Feed]:
    return map(feed_of, batches_of(texts, windower, tokens))


def batches_of(texts: Sequence[Asked], windower: Windower, tokens: int) -> Iterator[list[Window]]:
    """Full, and with no padding: each window is cut to the shortest beside it, which does no harm
    before the pack has answered."""
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        windows = windower.windows(*zip(*texts[start : start + _TEXTS_AT_ONCE], strict=True))
        windows.sort(key=lambda window: -len(window.ids))
        while windows:
            longest = len(windows[0].ids)
            fitting = windows[: max(1, tokens // longest)]
            batch = [window for window in fitting if len(window.ids) >= _LEAST_KEPT * longest]
            kept = len(batch[-1].ids) - 1
            yield [replace(w, owner=start + w.owner, ids=w.ids[:kept] + w.ids[-1:]) for w in batch]
            del windows[: len(batch)]


def answered(
    feeds: Sequence[Feed], read: Callable[[Feed], NDArray[Any]], progress: Progress
) -> Iterator[Answered]:
    for done, feed in enumerate(feeds):
        progress.step("Labelling for the student", done, len(feeds))
        yield Answered(feed, read(feed))


def teach(
    student: nn.Module,
    lessons: Sequence[Answered],
    loss: Loss,
    epochs: int,
    rate: float,
    pack: Pack,
    progress: Progress,
) -> None:
    random, optimisers, first = Random(0), _optimisers(student), 0
    order = [lesson for _ in range(epochs) for lesson in random.sample(lessons, len(lessons))]
    path = Path(f"{pack.folder.resolve()}.student.checkpoint")
    checkpoint = Checkpoint(path, short_hash(pack.weights_hash, len(lessons), epochs))
    if saved := checkpoint.load():
        sections, first = saved[0], saved[1]["step"]
        student.load_state_dict(sections["current"])
        for name, optimiser in optimisers.items():
            load_optimiser(optimiser, sections, name)
    for step, (feed, answers) in islice(enumerate(order, 1), first, None):
        with _autocast():
            error = loss(_answer(student, feed), torch.from_numpy(answers).float())
        (error * feed["ids"].size / BATCH_TOKENS).backward()
        nn.utils.clip_grad_norm_(student.parameters(), 1.0)
        done = step / (len(order) + 1)
        for optimiser in optimisers.values():
            optimiser.param_groups[0]["lr"] = rate * min(done / _WARM_UP, 1 - done)
            optimiser.step()
            optimiser.zero_grad()
        progress.step("Teaching the student", step, len(order))
        if step % _STEPS_BETWEEN_CHECKPOINTS == 0:
            sections = {"current": student.state_dict()}
            for name, optimiser in optimisers.items():
                sections |= optimiser_sections(optimiser, name)
            checkpoint.save(sections, {"step": step})
    path.unlink(missing_ok=True)


@torch.no_grad()
def answer(student: nn.Module, feed: Feed) -> NDArray[Any]:
    with _autocast():
        return _answer(student, feed).numpy()


def with_student(pack: Pack, student: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    own = {name: w for name, w in pack.weights().items() if not name.startswith(STUDENT)}
    return own | {STUDENT + name: w for name, w in student.items()}


def divergence(ours: Tensor, theirs: Tensor) -> Tensor:
    """Between two arrays of logits: the mean over all but the last axis."""
    ours, theirs = ours.float().log_softmax(-1), theirs.float().log_softmax(-1)
    return functional.kl_div(ours, theirs, log_target=True, reduction="none").sum(-1).mean()


def _answer(student: nn.Module, feed: Feed) -> Tensor:
    return student(*map(torch.from_numpy, feed.values())).float()


def _autocast() -> AbstractContextManager[Any]:
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())


def _optimisers(student: nn.Module) -> dict[str, Optimizer]:
    """Muon for a recurrent student's inner matrices, which it trains in fewer steps."""
    named = dict(student.named_parameters())
    inner = [named.pop(n) for n in list(named) if n.startswith(("reader.weight", "hidden.weight"))]
    adam = AdamW(named.values(), betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    if not inner:
        return {"adam": adam}
    return {"adam": adam, "muon": Muon(inner, weight_decay=_DECAY, adjust_lr_fn="match_rms_adamw")}
