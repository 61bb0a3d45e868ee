"""Hand a sentence's states from one task's pass to the next, where one pack serves both."""

from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from suggestmine.encoder.weights import Floats

_MOST_BYTES = 160_000_000  # about 5,000 sentences; any more are read again from the start


class Relay:
    def __init__(self, stages: Sequence[InferenceSession]) -> None:
        self._stages, self._room, self._lock = stages, _MOST_BYTES, Lock()
        self._left: dict[bytes, tuple[int, Floats]] = {}

    def leave(self, ids: NDArray[Any], stages_run: int, states: Floats) -> None:
        with self._lock:
            for key, own in zip(map(bytes, ids), states, strict=True):
                if own.nbytes <= self._room and key not in self._left:
                    self._left[key] = stages_run, own.copy()
                    self._room -= own.nbytes

    def last_states(self, feed: Mapping[str, NDArray[Any]]) -> Floats:
        """After every stage. The same to the bit, whether or not some were left here."""
        with self._lock:
            left = [self._left.pop(bytes(ids), None) for ids in feed["ids"]]
            self._room += sum(each[1].nbytes for each in left if each)
        states = {row: each[1] for row, each in enumerate(left) if each}
        for number, stage in enumerate(self._stages):
            if rows := [row for row, each in enumerate(left) if not each or each[0] <= number]:
                given = (
                    {"states": np.stack([states[row] for row in rows])}
                    if number
                    else {name: values[rows] for name, values in feed.items()}
                )
                states.update(zip(rows, stage.run(["states_out"], given)[0], strict=True))
        return np.stack([states[row] for row in range(len(left))])
