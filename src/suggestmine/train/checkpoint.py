"""A training run's state on disk, so that it can resume."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor
from torch.optim import Optimizer

from suggestmine.files import replacing

_FORMAT = "1"
Sections = dict[str, dict[str, Tensor]]


def optimiser_sections(optimiser: Optimizer, name: str = "adam") -> Sections:
    return {f"{name}{n}": state for n, state in optimiser.state_dict()["state"].items()}


def load_optimiser(optimiser: Optimizer, sections: Sections, name: str = "adam") -> None:
    state = {int(k.removeprefix(name)): v for k, v in sections.items() if k.startswith(name)}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    run: str  # a digest of the data and settings: only the same run resumes

    def save(self, sections: Sections, position: dict[str, Any]) -> None:
        tensors = {
            f"{section}/{name}": tensor.detach().cpu().contiguous()
            for section, named in sections.items()
            for name, tensor in named.items()
        }
        notes = {"format": _FORMAT, "run": self.run, "position": json.dumps(position)}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path) as draft:
            draft.write_bytes(save(tensors, notes))

    def load(self) -> tuple[Sections, dict[str, Any]] | None:
        """None where there is nothing of this run to resume from."""
        try:
            with safe_open(self.path, "pt") as file:
                notes = file.metadata()
                if (notes["format"], notes["run"]) != (_FORMAT, self.run):
                    return None
                sections: Sections = {}
                for key in file.keys():  # noqa: SIM118 (not a dict)
                    section, name = key.split("/")
                    sections.setdefault(section, {})[name] = file.get_tensor(key).clone()
                return sections, json.loads(notes["position"])
        except (FileNotFoundError, SafetensorError):
            return None
