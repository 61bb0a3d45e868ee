"""A small recurrent network that copies a pack's verdicts.

`encoder/student_graph.py` writes the same computation as ONNX, from tensors of the same names.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from suggestmine.encoder.weights import EncoderWeights

_LEXICON_WIDTH, _WORD_WIDTH, _STATE_WIDTH = 640, 96, 128


class Student(nn.Module):
    """Its word vectors are a function of the encoder's, so a pack stores no table of them."""

    def __init__(self, encoder: EncoderWeights, outputs: int) -> None:
        super().__init__()
        self._words = _standardised(torch.tensor(encoder.tensors["words.weight"]))
        self.lexicon_in = nn.Linear(encoder.width, _LEXICON_WIDTH)
        self.lexicon_out = nn.Linear(_LEXICON_WIDTH, _WORD_WIDTH)
        self.reader = nn.LSTM(_WORD_WIDTH, _STATE_WIDTH, bidirectional=True)
        self.bag = nn.Linear(_LEXICON_WIDTH, outputs)  # a domain is mostly a matter of words
        self.types = nn.Embedding.from_pretrained(torch.zeros(2, _WORD_WIDTH), freeze=False)
        self.hidden = nn.Linear(2 * _STATE_WIDTH, 2 * _STATE_WIDTH)
        self.out = nn.Linear(2 * _STATE_WIDTH, outputs)

    def forward(self, ids: Tensor, types: Tensor) -> Tensor:
        used, places = ids.T.unique(return_inverse=True)
        senses = self.lexicon_in(self._words[used]).relu()
        words = functional.embedding(places, _standardised(self.lexicon_out(senses)))
        states, _ = self.reader((words + self.types(types.T)).to(senses.dtype))
        by_words = functional.embedding(places, self.bag(senses)).mean(0)
        return self.out(self.hidden(states.max(0).values).relu()) + by_words


def _standardised(rows: Tensor) -> Tensor:
    """Or they grow, and saturate the gates."""
    return functional.layer_norm(rows, rows.shape[1:])
