"""Run an assembled model: batches of one length, a batch to a core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from suggestmine.encoder.assembly import STUDENT_FILE, assemble
from suggestmine.encoder.cores import cores
from suggestmine.encoder.locating import EncoderSource
from suggestmine.encoder.packs import Pack
from suggestmine.encoder.relay import Relay
from suggestmine.encoder.tokens import Window, Windower
from suggestmine.errors import InputError, SetupError

Feed = dict[str, NDArray[Any]]
Result = TypeVar("Result")
Session: TypeAlias = onnxruntime.InferenceSession

# On a processor, small batches keep a layer's activations in the core's own cache.
_BATCH_TOKENS = {"cpu": 384, "cuda": 16384}


@dataclass(frozen=True)
class RunOptions:
    offline: bool = False
    device: str = "cpu"
    threads: int | None = None  # all cores, or SUGGESTMINE_THREADS
    thorough: bool = False  # no student, and no early exit


class _Loaded:
    def __init__(self, folder: Path, provider: str) -> None:
        try:
            self.windower = Windower(folder / "tokenizer.json")
            self.stages = [open_session(path, provider) for path in sorted(folder.glob("stage-*"))]
            student = folder / STUDENT_FILE
            self.student = open_session(student, provider) if student.exists() else None
            started = self.stages[0].get_providers()
        except Exception as error:  # both libraries raise bare Exception for a bad file
            cause = str(error).split("\n")[0]
            raise SetupError(
                f"{folder}: the cached model can't be loaded ({cause}). Delete this folder."
            ) from error
        if provider not in started:
            raise SetupError("CUDA failed to start. Check the driver, or use --device cpu.")
        self.relay = Relay(self.stages)


# A pack that serves two tasks is loaded once: a multilingual tokenizer alone takes 300 MB.
_IN_USE: WeakValueDictionary[Path, _Loaded] = WeakValueDictionary()


class Runtime:
    """The stages of one assembled model, with its tokenizer."""

    def __init__(
        self,
        source: EncoderSource,
        pack: Pack | None,
        options: RunOptions,
        layers: int | None = None,
    ) -> None:
        provider = _provider(options.device)
        onnxruntime.disable_telemetry_events()  # in case the caller imported it before us
        folder = assemble(
            source, pack, int8=options.device == "cpu", offline=options.offline, layers=layers
        )
        self._loaded = _IN_USE[folder] = _IN_USE.get(folder) or _Loaded(folder, provider)
        self.windower, self.stages = self._loaded.windower, self._loaded.stages
        self.student, self.relay = self._loaded.student, self._loaded.relay
        self._batch_tokens = _BATCH_TOKENS[options.device]
        self._threads = options.threads or cores()

    def map(
        self, work: Callable[[Feed], Result], windows: Sequence[Window], *, scale: int = 1
    ) -> Iterator[tuple[list[int], Result]]:
        """Call `work` on every batch; yield the batch's indices into `windows`, and its result.

        Light work can take batches of `scale` times the usual size.
        """

        def run(batch: list[int]) -> tuple[list[int], Result]:
            return batch, work(feed_of([windows[index] for index in batch]))

        pool = ThreadPoolExecutor(self._threads)
        try:
            yield from pool.map(run, _batches(windows, self._batch_tokens * scale))
        finally:
            pool.shutdown(cancel_futures=True)


def _batches(windows: Sequence[Window], tokens: int) -> Iterator[list[int]]:
    lengths = [len(window.ids) for window in windows]
    longest_first = sorted(range(len(windows)), key=lengths.__getitem__, reverse=True)
    for length, same_length in groupby(longest_first, key=lengths.__getitem__):
        indices, size = list(same_length), max(1, tokens // length)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]


def feed_of(windows: Sequence[Window]) -> Feed:
    """A first stage's input, for windows of one length."""
    ids = np.array([window.ids for window in windows], np.int64)
    starts = np.array([[window.context_start] for window in windows])
    return {"ids": ids, "types": (np.arange(ids.shape[1]) >= starts).astype(np.int64)}


def _provider(device: str) -> str:
    if device not in _BATCH_TOKENS:
        raise InputError(f'unknown device "{device}". Use cpu or cuda.')
    provider = f"{device.upper()}ExecutionProvider"
    if provider not in onnxruntime.get_available_providers():
        raise SetupError(
            "this ONNX Runtime has no CUDA provider. Replace the onnxruntime package with "
            "onnxruntime-gpu, or use --device cpu."
        )
    return provider


def open_session(
    model: Path | bytes, provider: str = "CPUExecutionProvider", *, keep_memory: bool = True
) -> Session:
    options = onnxruntime.SessionOptions()
    # Whole batches on separate cores scale better than one small product split among them.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = keep_memory
    options.enable_mem_pattern = False  # a plan for each batch shape would only grow
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(model, options, providers=[provider])
