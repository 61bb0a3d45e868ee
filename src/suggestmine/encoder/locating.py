"""Where an encoder's files come from: a folder, the cache, or one download from the model hub."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from suggestmine.errors import InputError, SetupError
from suggestmine.files import sha256

ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


@dataclass(frozen=True)
class EncoderSource:
    """An encoder by hub name or absolute folder, with the SHA-256 of each of its files."""

    name: str
    revision: str | None
    hashes: Mapping[str, str]


DEFAULT_ENCODER = EncoderSource(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
)
MULTILINGUAL_ENCODER = EncoderSource(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
)


def cache_folder() -> Path:
    return Path(os.environ.get("SUGGESTMINE_CACHE") or user_cache_path("suggestmine"))


def identify(name: str, *, offline: bool = False) -> EncoderSource:
    """Pin the encoder that a user named for training, downloading it if need be."""
    if name == DEFAULT_ENCODER.name:
        return DEFAULT_ENCODER
    if Path(name).is_dir():
        name = str(Path(name).resolve())
    elif not _HUB_NAME.fullmatch(name) or ("/" in name and Path(name).parent.is_dir()):
        raise InputError(f"{name}: no such encoder folder. Give a folder, or a name on the hub.")
    folder = locate(EncoderSource(name, None, {}), offline=offline)
    revision = folder.name if folder.parent.name == "snapshots" else None
    return EncoderSource(name, revision, {file: sha256(folder / file) for file in ENCODER_FILES})


def locate(source: EncoderSource, *, offline: bool = False) -> Path:
    """The folder that holds the encoder's files, their hashes checked."""
    folder = _find(source, offline)
    for file, expected in source.hashes.items():
        if sha256(folder / file) != expected:
            raise SetupError(
                f"{folder / file}: damaged, or not the file that this pack was trained on "
                f"(its hash differs). Delete it and fetch {source.name} again."
            )
    return folder


def _find(source: EncoderSource, offline: bool) -> Path:
    is_folder = Path(source.name).is_absolute()
    slug = Path(source.name).name if is_folder else source.name.replace("/", "--")
    by_hand = Path(os.environ.get("SUGGESTMINE_ENCODERS") or cache_folder() / "encoders") / slug
    for folder in [Path(source.name), by_hand] if is_folder else [by_hand]:
        if all((folder / file).is_file() for file in ENCODER_FILES):
            return folder
    files = ", ".join(ENCODER_FILES)
    if is_folder:
        raise SetupError(f"{source.name}: the encoder needs {files}, there or in {by_hand}.")
    cure = (
        f"Fetch {files} from https://huggingface.co/{source.name}/tree/{source.revision or 'main'}"
        f" and put them in {by_hand}."
    )
    return _from_hub(source, offline, cure)


def _from_hub(source: EncoderSource, offline: bool, cure: str) -> Path:
    import huggingface_hub as hub

    name, revision = source.name, source.revision
    # Not `local_files_only`: even with that, the client's download function may send a request.
    paths = [hub.try_to_load_from_cache(name, file, revision=revision) for file in ENCODER_FILES]
    if not all(isinstance(path, str) for path in paths):
        if offline:
            raise SetupError(f"{name}: offline, and not yet downloaded. {cure}")
        try:
            paths = [hub.hf_hub_download(name, file, revision=revision) for file in ENCODER_FILES]
        except Exception as error:  # the client's errors share no base class with its transport's
            cause = str(error).strip().split("\n")[0].split(". ")[0] or type(error).__name__
            raise SetupError(f"{name}: the download failed ({cause}). {cure}") from error
    return Path(str(paths[0])).parent
