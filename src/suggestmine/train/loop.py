"""The training loop: early stopping on validation data, and checkpoints to resume from."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field

import numpy as np
import torch
from numpy.typing import NDArray

from suggestmine.encoder.tokens import strongest_windows
from suggestmine.encoder.weights import Floats
from suggestmine.metrics import Ranking
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.kinds import suggestion_odds
from suggestmine.train.batches import Dataset
from suggestmine.train.checkpoint import Checkpoint, load_optimiser, optimiser_sections
from suggestmine.train.hardware import Hardware
from suggestmine.train.network import AdaptedEncoder, is_new
from suggestmine.train.objective import batch_loss
from suggestmine.train.settings import TrainSettings

NEW_PARAMETER_RATE = 10
CHECKPOINT_SECONDS = 10.0
_WARM_UP = 0.06
_PATIENCE = 3
# Most sentences are soon learnt. Revisiting only some of those shortens a later epoch; they then
# count for the rest, or the mislabelled sentences would take over.
_LEARNT_LOSS, _REVISIT_SHARE, _SKIP_FROM_ROWS = 0.1, 0.35, 2000


@dataclass
class _Position:
    epoch: int = 0
    step: int = 0
    validation_scores: list[float] = field(default_factory=list)


def default_epochs(rows: int) -> int:
    return int(np.clip(round(12_000 / rows), 3, 10))


class Trainer:
    def __init__(
        self,
        network: AdaptedEncoder,
        training: Dataset,
        validation: Dataset,
        settings: TrainSettings,
        checkpoint: Checkpoint | None = None,
        progress: Progress = QUIET,
    ) -> None:
        self._hardware = Hardware.detect(network)
        self._network = self._hardware.prepare(network)
        self._pool = ThreadPoolExecutor(self._hardware.workers)
        self._training, self._validation = training, validation
        self._settings, self._checkpoint, self._progress = settings, checkpoint, progress
        self._epochs = settings.epochs or default_epochs(len(training.windows))
        self._parameters = network.trainable()
        groups = [
            {"params": [p for n, p in self._parameters.items() if is_new(n) == new], "peak": peak}
            for new, peak in ((True, NEW_PARAMETER_RATE), (False, 1))
        ]
        self._optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
        self._position = _Position()
        self._best = self._snapshot()
        self._losses = torch.full((len(training.windows),), torch.inf)
        self._losses_before_epoch = self._losses.clone()

    def fit(self) -> list[float]:
        """Train, leave the best epoch's weights in the network, and return each epoch's
        average precision on validation data."""
        self._resume()
        scores = self._position.validation_scores
        while self._position.epoch < self._epochs and not _stalled(scores):
            with self._hardware.sharing_cores():
                self._run_epoch()
            truth = [example.suggestion for example in self._validation.examples]
            odds = suggestion_odds(head_logits(self._network, self._validation)[-1])
            scores.append(Ranking(truth, odds).average_precision())
            if scores[-1] >= max(scores):
                self._best = self._snapshot()
            self._progress.say(
                f"Epoch {len(scores)}: validation average precision {scores[-1]:.3f}"
            )
            self._position = _Position(self._position.epoch + 1, 0, scores)
            self._losses_before_epoch = self._losses.clone()
            self._save()
        self._network.load_state_dict(self._best, strict=False)
        return scores

    def _run_epoch(self) -> None:
        steps, position, saved = self._plan(), self._position, time.monotonic()
        while position.step < len(steps):
            done = (position.epoch + (position.step + 1) / (len(steps) + 1)) / self._epochs
            rate = self._settings.learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            self._step(steps[position.step], rate)
            position.step += 1
            task = f"Epoch {position.epoch + 1} of {self._epochs}"
            self._progress.step(task, position.step, len(steps))
            if time.monotonic() - saved >= CHECKPOINT_SECONDS:
                self._save()
                saved = time.monotonic()

    @property
    def _chances(self) -> torch.Tensor:
        """Each row's chance of a visit in this epoch."""
        share = _REVISIT_SHARE if len(self._losses) >= _SKIP_FROM_ROWS else 1.0
        return torch.where(self._losses_before_epoch > _LEARNT_LOSS, 1.0, share)

    def _plan(self) -> list[list[NDArray[np.intp]]]:
        """This epoch's steps, each of a few batches. A resumed run plans the same ones."""
        settings, count = self._settings, len(self._losses)
        random = np.random.default_rng([settings.seed, self._position.epoch])
        visit = torch.from_numpy(random.random(count)) < self._chances
        batches = self._training.similar_lengths(
            np.flatnonzero(visit.numpy()), settings.batch_size, random
        )
        size = settings.accumulation
        return [batches[start : start + size] for start in range(0, len(batches), size)]

    def _step(self, batches: list[NDArray[np.intp]], rate: float) -> None:
        """Accumulate the batches' gradients, each batch shared among the workers, and update."""
        settings, parameters = self._settings, list(self._parameters.values())
        seed, chances = [settings.seed, self._position.epoch, self._position.step], self._chances

        def gradients(number: int, rows: NDArray[np.intp]) -> tuple[torch.Tensor, ...]:
            random = np.random.default_rng([*seed, number])
            with self._hardware.autocast():
                batch = self._training.batch(rows, self._hardware.device)
                batch.weights.div_(chances[rows].to(batch.weights.device))
                loss, row_losses = batch_loss(self._network, batch, random, settings.mixup)
            self._losses[rows] = row_losses.cpu()
            mean = loss / (settings.batch_size * settings.accumulation)
            return torch.autograd.grad(mean, parameters, materialize_grads=True)

        workers = self._hardware.workers
        pieces = [p for rows in batches for p in np.array_split(rows, min(workers, len(rows)))]
        parts = self._pool.map(gradients, range(len(pieces)), pieces)
        for parameter, shares in zip(parameters, zip(*parts, strict=True), strict=True):
            parameter.grad = torch.stack(shares).sum(0)
        torch.nn.utils.clip_grad_norm_(self._parameters.values(), 1.0, foreach=True)
        for group in self._optimiser.param_groups:
            group["lr"] = rate * group["peak"]
        self._optimiser.step()

    def _snapshot(self) -> dict[str, torch.Tensor]:
        return {name: parameter.detach().clone() for name, parameter in self._parameters.items()}

    def _save(self) -> None:
        if self._checkpoint:
            sections = {
                "current": self._snapshot(),
                "best": self._best,
                "losses": {"now": self._losses, "before": self._losses_before_epoch},
                **optimiser_sections(self._optimiser),
            }
            self._checkpoint.save(sections, asdict(self._position))

    def _resume(self) -> None:
        if not (saved := self._checkpoint.load() if self._checkpoint else None):
            return
        sections, position = saved
        self._position, self._best = _Position(**position), sections["best"]
        self._losses, self._losses_before_epoch = map(
            sections["losses"].__getitem__, ("now", "before")
        )
        self._network.load_state_dict(sections["current"], strict=False)
        load_optimiser(self._optimiser, sections)
        self._progress.say(
            f"Resuming after {position['epoch']} epochs and {position['step']} steps."
        )


@torch.no_grad()
def head_logits(network: AdaptedEncoder, data: Dataset) -> Floats:
    """(heads, examples, outputs); a long example answers with its strongest window."""
    device = network.words.weight.device
    batches = data.similar_lengths(np.arange(len(data.windows)), 32, np.random.default_rng(0))
    parts = []
    for rows in batches:
        batch = data.batch(rows, device)
        parts.append(torch.stack(network(network.embed(batch.ids, batch.types), batch.real)).cpu())
    logits = torch.cat(parts, dim=1).numpy()[:, np.argsort(np.concatenate(batches))]
    return logits[:, strongest_windows(data.owners, suggestion_odds(logits[-1]))]


def _stalled(scores: list[float]) -> bool:
    return len(scores) > _PATIENCE and max(scores[-_PATIENCE:]) < max(scores)
