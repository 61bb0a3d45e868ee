"""A pack on disk: `manifest.json`, `weights.safetensors` and a card."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from suggestmine.encoder.locating import ENCODER_FILES, EncoderSource
from suggestmine.errors import InputError
from suggestmine.files import sha256
from suggestmine.text.normalise import short_hash

PACK_FORMAT = 1
STUDENT = "student."  # starts the name of each of its weights
SHIPPED = Path(__file__).parents[1] / "packs"
_MANIFEST, _WEIGHTS, _CARD = "manifest.json", "weights.safetensors", "README.md"


@dataclass(frozen=True)
class Pack:
    name: str
    folder: Path
    encoder: EncoderSource | None
    settings: dict[str, Any]  # labels, thresholds and whatever else its task needs
    weights_hash: str
    other_tasks: Sequence[str] = ()  # that the same pass of the encoder serves

    @property
    def fingerprint(self) -> str:
        """Changes whenever the pack could give another answer."""
        return short_hash(self.weights_hash, json.dumps(self.settings, sort_keys=True))

    def weights(self) -> dict[str, NDArray[Any]]:
        return load_file(self.folder / _WEIGHTS)


def load_pack(name: str | Path, task: str) -> Pack:
    """Open and check a shipped pack, by name, or a folder. `task` is what it must be for."""
    folder = SHIPPED / name if name in shipped_names() else Path(name)
    if not (folder / _MANIFEST).is_file():
        raise InputError(
            f"{name}: not a pack (no {_MANIFEST}). Give a folder that training wrote, "
            f"or one of: {', '.join(shipped_names())}."
        )
    with reading_pack(folder):
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["format"] > PACK_FORMAT:
            raise InputError(
                f"{folder}: pack format {manifest['format']} is newer than this suggestmine "
                f"reads ({PACK_FORMAT}). Upgrade suggestmine."
            )
        others = tuple(manifest.get("other_tasks", ()))
        if task not in (manifest["task"], *others):
            raise InputError(
                f"{name}: this pack is for {manifest['task']}. Give a pack for {task}."
            )
        if sha256(folder / _WEIGHTS) != manifest["weights_sha256"]:
            raise ValueError(f"{_WEIGHTS} doesn't match its hash")
        encoder = EncoderSource(**manifest["encoder"]) if manifest["encoder"] else None
        if encoder and set(encoder.hashes) != set(ENCODER_FILES):
            raise ValueError("the encoder's hashes are incomplete")
        settings = dict(manifest["settings"])
        return Pack(manifest["name"], folder, encoder, settings, manifest["weights_sha256"], others)


@contextmanager
def reading_pack(folder: Path) -> Iterator[None]:
    """Report whatever goes wrong while a pack's contents are interpreted as damage to it."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RecursionError, SafetensorError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(
            f"{folder}: the pack is damaged ({cause}). Copy or train it again."
        ) from error


def head_depths(weight_names: Iterable[str]) -> list[int]:
    """How many layers come before each of a pack's heads, shallowest first."""
    return sorted({int(name.split(".")[1]) for name in weight_names if name.startswith("heads.")})


def student_weights(weights: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {n.removeprefix(STUDENT): w for n, w in weights.items() if n.startswith(STUDENT)}


def check_pack_target(folder: Path) -> None:
    """Refuse, before any long work, to write a pack over something else."""
    ours = {_MANIFEST, _WEIGHTS, _CARD}
    if folder.is_dir():
        names = {path.name for path in folder.iterdir()}
        if not names or (_WEIGHTS in names and names <= ours):
            return
    if folder.exists():
        raise InputError(f"{folder}: holds something other than a pack. Choose another with -o.")


def write_pack(
    folder: Path,
    *,
    task: str,
    encoder: EncoderSource | None,
    settings: Mapping[str, Any],
    weights: Mapping[str, NDArray[Any]],
    card: str,
    other_tasks: Sequence[str] = (),
) -> None:
    """Write the pack beside its place and swap it in, so an earlier one is never half replaced."""
    check_pack_target(folder)
    folder = folder.resolve()
    draft, earlier = (folder.with_name(f".{folder.name}.{state}") for state in ("draft", "old"))
    draft.mkdir(parents=True, exist_ok=True)
    contiguous = {name: np.ascontiguousarray(array) for name, array in weights.items()}
    (draft / _WEIGHTS).write_bytes(save(contiguous))
    manifest = {
        "format": PACK_FORMAT,
        "task": task,
        "other_tasks": list(other_tasks),
        "name": folder.name,
        "encoder": asdict(encoder) if encoder else None,
        "weights_sha256": sha256(draft / _WEIGHTS),
        "settings": settings,
    }
    (draft / _MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    (draft / _CARD).write_text(card, encoding="utf-8")
    if folder.exists():
        shutil.rmtree(earlier, ignore_errors=True)
        folder.rename(earlier)
    draft.rename(folder)
    shutil.rmtree(earlier, ignore_errors=True)


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{_MANIFEST}"))
