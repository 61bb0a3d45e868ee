"""Assemble an encoder and a pack into ONNX files once, and find them in the cache after that."""

import shutil
from itertools import pairwise
from pathlib import Path

from filelock import FileLock

from suggestmine.encoder.locating import EncoderSource, cache_folder, locate
from suggestmine.encoder.packs import Pack, head_depths, reading_pack, student_weights
from suggestmine.text.normalise import short_hash

STUDENT_FILE = "student.onnx"
# Raise this when graph.py changes what it writes, so that cached models are built again.
_GRAPH_VERSION = 4


def assembled_folder(
    source: EncoderSource, pack: Pack | None, int8: bool, layers: int | None = None
) -> Path:
    weights = pack.weights_hash if pack else layers
    key = short_hash(_GRAPH_VERSION, sorted(source.hashes.items()), weights, int8)
    return cache_folder() / "models" / key


def assemble(
    source: EncoderSource,
    pack: Pack | None,
    *,
    int8: bool,
    offline: bool,
    layers: int | None = None,
) -> Path:
    """A folder with `tokenizer.json`, the stages in name order, and the pack's student if it has
    one. No pack: the bare encoder, or its first `layers`."""
    folder = assembled_folder(source, pack, int8, layers)
    if not folder.is_dir():
        encoder_folder = locate(source, offline=offline)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                draft = folder.with_suffix(".draft")
                _write_stages(encoder_folder, pack, int8, layers, draft)
                draft.rename(folder)
    return folder


def _write_stages(
    encoder_folder: Path, pack: Pack | None, int8: bool, layers: int | None, folder: Path
) -> None:
    from suggestmine.encoder.graph import build_stage, write_words
    from suggestmine.encoder.narrowed import is_narrowed, narrowed
    from suggestmine.encoder.student_graph import build_student
    from suggestmine.encoder.weights import read_weights

    encoder = read_weights(encoder_folder)
    with reading_pack(pack.folder if pack else encoder_folder):
        adapted = pack.weights() if pack else {}
        ends = head_depths(adapted) or [layers or encoder.layers]
        stages = {
            f"stage-{stop:02}.onnx": build_stage(encoder, adapted, range(start, stop), int8=int8)
            for start, stop in pairwise([0, *ends])
        }
        student = student_weights(adapted)
        if is_narrowed(student):
            small = narrowed(encoder.changed(adapted), student)
            stages[STUDENT_FILE] = build_stage(small, {}, range(small.layers), int8=int8)
        elif student:
            stages[STUDENT_FILE] = build_student(encoder, student)
    folder.mkdir(exist_ok=True)
    for name, stage in stages.items():
        (folder / name).write_bytes(stage.SerializeToString())
    write_words(encoder, folder)
    shutil.copyfile(encoder_folder / "tokenizer.json", folder / "tokenizer.json")
