"""Read a BERT- or RoBERTa-style checkpoint into one naming, for both torch and ONNX."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from suggestmine.errors import InputError

Floats = NDArray[np.float32]

_POSITIONS_START_AFTER_PAD = ("roberta", "xlm-roberta", "camembert")
_FAMILIES = ("bert", "distilbert", *_POSITIONS_START_AFTER_PAD)
_PARTS = {
    "word_embeddings": "words",
    "position_embeddings": "positions",
    "token_type_embeddings": "types",
    "LayerNorm": "embedding_norm",
    "attention.self.query": "query",
    "attention.self.key": "key",
    "attention.self.value": "value",
    "attention.output.dense": "mix",
    "attention.output.LayerNorm": "mix_norm",
    "intermediate.dense": "up",
    "output.dense": "down",
    "output.LayerNorm": "down_norm",
    # DistilBERT's names for the same parts
    "attention.q_lin": "query",
    "attention.k_lin": "key",
    "attention.v_lin": "value",
    "attention.out_lin": "mix",
    "sa_layer_norm": "mix_norm",
    "ffn.lin1": "up",
    "ffn.lin2": "down",
    "output_layer_norm": "down_norm",
}
_TENSOR_NAME = re.compile(r"(?:^|\.)(?:embeddings|layer\.(\d+))\.(.+)\.(weight|bias|gamma|beta)$")


@dataclass(frozen=True)
class EncoderWeights:
    """Tensors named `words.weight` or `layers.3.up.bias`; positions count from row 0."""

    tensors: dict[str, Floats]
    layers: int
    heads: int
    epsilon: float

    @property
    def width(self) -> int:
        return self.tensors["words.weight"].shape[1]

    def changed(self, weights: Mapping[str, NDArray[Any]]) -> "EncoderWeights":
        """By a pack's changes of low rank."""
        changes = {name: w for name, w in weights.items() if name.startswith("layers.")}
        return replace(self, tensors=with_changes(self.tensors | changes))


def with_changes(tensors: Mapping[str, NDArray[Any]]) -> dict[str, Floats]:
    """Each matrix plus its change of low rank, where a pack has learnt one."""
    merged = {name: np.asarray(array, np.float32) for name, array in tensors.items()}
    for name in (n.removesuffix(".change_up") for n in tensors if n.endswith(".change_up")):
        change = merged.pop(f"{name}.change_up") @ merged.pop(f"{name}.change_down")
        merged[f"{name}.weight"] = merged[f"{name}.weight"] + change
    return merged


def read_weights(folder: Path) -> EncoderWeights:
    try:
        config = json.loads((folder / "config.json").read_bytes())
        # Mapped into memory, the file would count twice.
        stored = load_file(folder / "model.safetensors", backend="pread")
    except (ValueError, TypeError, SafetensorError) as error:
        raise InputError(
            f"{folder}: not a readable encoder ({error}). Use float32 or float16 safetensors."
        ) from error
    family = config.get("model_type")
    if (
        family not in _FAMILIES
        or config.get("hidden_act", config.get("activation")) != "gelu"
        or config.get("position_embedding_type", "absolute") != "absolute"
    ):
        raise InputError(
            f'{folder}: this "{family}" encoder is not supported. Use one with GELU and '
            f"absolute positions, of type {', '.join(_FAMILIES)}."
        )
    tensors: dict[str, Floats] = {}
    for name, tensor in stored.items():
        match = _TENSOR_NAME.search(name)
        if match and match[2] in _PARTS:
            layer = f"layers.{match[1]}." if match[1] else ""
            role = "weight" if match[3] in ("weight", "gamma") else "bias"
            tensors[f"{layer}{_PARTS[match[2]]}.{role}"] = tensor.astype(np.float32, copy=False)
    if family in _POSITIONS_START_AFTER_PAD:
        tensors["positions.weight"] = tensors["positions.weight"][config["pad_token_id"] + 1 :]
    # Always two token types, so that every family takes a context the same way.
    types = tensors.get("types.weight", np.zeros_like(tensors["words.weight"][:1]))
    tensors["types.weight"] = types[[0, min(1, len(types) - 1)]]
    return EncoderWeights(
        tensors,
        layers=sum(name.endswith(".up.bias") for name in tensors),
        heads=config.get("num_attention_heads") or config["n_heads"],
        epsilon=config.get("layer_norm_eps", 1e-12),
    )
