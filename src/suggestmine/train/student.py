"""A small recurrent network that copies a pack's answers.

`encoder/student_graph.py` writes the same computation as ONNX, from tensors of the same names.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from suggestmine.encoder.runtime import feed_of
from suggestmine.encoder.tokens import Window
from suggestmine.encoder.weights import EncoderWeights, Floats
from suggestmine.progress import QUIET, Progress
from suggestmine.suggestions.kinds import KINDS

_LEXICON_WIDTH, _WORD_WIDTH, _STATE_WIDTH = 512, 96, 96
_BATCH, _RATE, _DROPOUT = 96, 2.5e-3, 0.1
_TEMPERATURE, _DOMAIN_WEIGHT = 2.0, 0.4


class Student(nn.Module):
    """Its word vectors are a function of the encoder's, so a pack stores no table of them."""

    def __init__(self, encoder: EncoderWeights, outputs: int) -> None:
        super().__init__()
        words = torch.tensor(encoder.tensors["words.weight"])
        self._words = functional.layer_norm(words, words.shape[1:])
        self.lexicon_in = nn.Linear(encoder.width, _LEXICON_WIDTH)
        self.lexicon_out = nn.Linear(_LEXICON_WIDTH, _WORD_WIDTH)
        self.bag = nn.Linear(_LEXICON_WIDTH, outputs)  # a domain is mostly a matter of words
        self.types = nn.Embedding(2, _WORD_WIDTH)
        self.reader = nn.LSTM(_WORD_WIDTH, _STATE_WIDTH, bidirectional=True)
        self.hidden = nn.Linear(2 * _STATE_WIDTH, 2 * _STATE_WIDTH)
        self.out = nn.Linear(2 * _STATE_WIDTH, outputs)
        nn.init.zeros_(self.types.weight)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        """The windows are of one length."""
        ids, types = map(torch.from_numpy, feed_of(windows).values())
        used, places = ids.T.unique(return_inverse=True)
        words = functional.dropout(self._words[used], _DROPOUT, self.training)
        senses = self.lexicon_in(words).relu()
        words = self.lexicon_out(senses)
        words = functional.layer_norm(words, words.shape[1:])  # or they grow and saturate the gates
        states, _ = self.reader(functional.embedding(places, words) + self.types(types.T))
        by_words = functional.embedding(places, self.bag(senses)).mean(0)
        return self.out(self.hidden(states.max(0).values).relu()) + by_words


def fit_student(
    student: Student,
    windows: Sequence[Window],
    answers: Floats,
    epochs: int,
    progress: Progress = QUIET,
) -> None:
    """`answers` holds the pack's logits for each window."""
    random, lengths = np.random.default_rng(0), np.array([len(w.ids) for w in windows])
    batches = [batch for _ in range(epochs) for batch in _batches(lengths, random)]
    optimiser = torch.optim.AdamW(student.parameters(), _RATE, weight_decay=0.05, fused=True)
    student.train()
    for number, rows in enumerate(batches, 1):
        done = number / (len(batches) + 1)
        optimiser.param_groups[0]["lr"] = _RATE * min(done / 0.03, 1 - done)
        logits = student([windows[row] for row in rows])
        optimiser.zero_grad()
        _copying_loss(logits, torch.from_numpy(answers[rows])).div(_BATCH).backward()
        nn.utils.clip_grad_norm_(student.parameters(), 1.0)
        optimiser.step()
        progress.step("Teaching the student", number, len(batches))


@torch.no_grad()
def student_logits(student: Student, windows: Sequence[Window]) -> Floats:
    student.eval()
    batches = _batches(np.array([len(w.ids) for w in windows]), np.random.default_rng(0))
    logits = torch.cat([student([windows[row] for row in rows]) for rows in batches])
    return logits.numpy()[np.argsort(np.concatenate(batches))]


def _batches(lengths: NDArray[np.intp], random: np.random.Generator) -> list[NDArray[np.intp]]:
    """One epoch's, each of a single length."""
    batches = []
    for _, same in groupby(np.argsort(lengths + random.random(len(lengths))), lengths.__getitem__):
        rows = np.array(list(same))
        batches += np.array_split(rows, -(-len(rows) // _BATCH))
    return [batches[index] for index in random.permutation(len(batches))]


def _copying_loss(logits: Tensor, answers: Tensor) -> Tensor:
    def loss(columns: slice) -> Tensor:
        ours, theirs = logits[:, columns] / _TEMPERATURE, answers[:, columns] / _TEMPERATURE
        return functional.cross_entropy(ours, theirs.softmax(-1), reduction="sum")

    return loss(slice(len(KINDS))) + _DOMAIN_WEIGHT * loss(slice(len(KINDS), None))
