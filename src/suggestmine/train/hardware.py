"""The fastest way to train on this machine."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import torch

from suggestmine.train.int8 import use_int8
from suggestmine.train.network import AdaptedEncoder

# A batch split any finer is too small to multiply efficiently.
_MAX_INT8_WORKERS = 4


def has_bfloat16() -> bool:
    """Whether the processor does."""
    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: str  # "bfloat16", "int8" (the frozen matrices only) or "float32"
    workers: int = 1  # threads that each take a share of a batch

    @classmethod
    def detect(cls, network: AdaptedEncoder) -> "Hardware":
        """bfloat16 only where the hardware has it: emulated, it is slower than float32."""
        if gpu := torch.accelerator.current_accelerator(check_available=True):
            native = gpu.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
            return cls(gpu, "bfloat16" if native else "float32")
        cpu, features, cores = (
            torch.device("cpu"),
            torch.cpu.get_capabilities(),
            torch.get_num_threads(),
        )
        frozen = not network.get_parameter("layers.0.mix_norm.weight").requires_grad
        # Measured: int8 beats AVX-512's bfloat16 on few cores, but not AMX's.
        if frozen and cores <= _MAX_INT8_WORKERS and not features.get("amx_bf16"):
            return cls(cpu, "int8", cores)
        return cls(cpu, "bfloat16" if has_bfloat16() else "float32")

    def prepare(self, network: AdaptedEncoder) -> AdaptedEncoder:
        if self.precision == "int8":
            use_int8(network)
        return network.to(self.device)

    def autocast(self) -> AbstractContextManager[Any]:
        if self.precision == "bfloat16":
            return torch.autocast(self.device.type, torch.bfloat16)
        return nullcontext()

    @contextmanager
    def sharing_cores(self) -> Iterator[None]:
        """Keep torch's own threads off the cores that the workers use."""
        cores = torch.get_num_threads()
        torch.set_num_threads(max(1, cores // self.workers))
        try:
            yield
        finally:
            torch.set_num_threads(cores)
