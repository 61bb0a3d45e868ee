"""Measure the few channels that dwarf the rest, so that int8 can round the others finely.

This is SmoothQuant (Xiao and colleagues, 2023); `encoder/graph.py` applies it.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from suggestmine.train.batches import Dataset
from suggestmine.train.loop import head_logits
from suggestmine.train.network import AdaptedEncoder


def input_peaks(network: AdaptedEncoder, data: Dataset) -> dict[str, NDArray[Any]]:
    """Weights to add to a pack: each channel's peak, where a matrix reads a layer norm's output."""
    peaks: dict[str, NDArray[Any]] = {}

    def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        found = inputs[0].abs().amax((0, 1)).cpu().numpy()
        peaks[name] = np.maximum(peaks.get(name, found), found)

    hooks = [
        module.register_forward_pre_hook(partial(record, f"{name}.peaks"))
        for name, module in network.layers.named_modules(prefix="layers")
        if name.count(".") == 2 and name.endswith((".query", ".up"))
    ]
    head_logits(network, data)
    for hook in hooks:
        hook.remove()
    return {name: own.astype(np.float16) for name, own in peaks.items()}
