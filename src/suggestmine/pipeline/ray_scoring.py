"""The scoring stage on Ray Data, with its own copy of the models in each worker."""

import json
import logging
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import SetupError, require_extra
from suggestmine.pipeline.scoring import score_batch
from suggestmine.suggestions.classifier import Classifier
from suggestmine.suggestions.kinds import KINDS
from suggestmine.workspace.resume import ResumeCache
from suggestmine.workspace.sentences import Job, Scored, Sentence

LOCAL = "local"
# The driver holds one round at a time, and an interrupted run resumes after the last whole one.
_BATCHES_PER_WORKER_AND_ROUND = 32


@contextmanager
def no_reporting() -> Iterator[None]:
    """Start Ray inside this. Even with usage statistics and the dashboard off, a head node starts
    a process that asks three clouds' metadata services where it is; we don't need that process."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    with patch("ray._private.node.Node.start_api_server"):
        yield


class RayScorer:
    """Connects on first use, so that a run with nothing new to score starts no cluster."""

    def __init__(
        self, address: str, classifiers: Sequence[Classifier], cache: ResumeCache | None
    ) -> None:
        require_extra("ray", "ray")
        self._address, self._classifiers, self._cache = address, classifiers, cache

    def __call__(self, batches: Iterable[list[Job]]) -> Iterator[list[Scored]]:
        with _connected(self._address) as resources:
            on_gpus = self._classifiers[0].options.device == "cuda"
            workers = max(1, int(resources.get("GPU" if on_gpus else "CPU", 1)))
            remaining = iter(batches)
            while round_ := list(islice(remaining, workers * _BATCHES_PER_WORKER_AND_ROUND)):

                def compute(wanted: list[list[Job]]) -> list[bytes]:
                    return self._run(wanted, workers, on_gpus)

                model = " ".join(classifier.fingerprint for classifier in self._classifiers)
                answers = (
                    self._cache.through(model, round_, compute) if self._cache else compute(round_)
                )
                yield from map(_decoded, answers)

    def _run(self, batches: list[list[Job]], workers: int, on_gpus: bool) -> list[bytes]:
        import ray.data

        # A user's own pack exists on this machine only, and is small enough to send.
        packs = [
            {path.name: path.read_bytes() for path in own.pack.folder.iterdir() if path.is_file()}
            for own in self._classifiers
        ]
        # We hold the reference, so that a restarted worker finds it. The list keeps it a reference.
        stored = ray.put(packs)
        options = replace(self._classifiers[0].options, threads=1)
        rows = [{"number": n, "jobs": json.dumps(batch)} for n, batch in enumerate(batches)]
        scored = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            Worker,
            fn_constructor_args=([stored], options),
            compute=ray.data.ActorPoolStrategy(
                min_size=1, max_size=workers, initial_size=min(workers, len(rows))
            ),
            num_cpus=1,
            num_gpus=int(on_gpus),
        )
        try:
            # Ray runs a lost worker's batches again. Keyed by number, none can count twice.
            answers = {row["number"]: row["scored"].encode() for row in scored.iter_rows()}
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise SetupError(f"Ray failed ({cause}). Run this again to go on.") from error
        return [answers[number] for number in range(len(batches))]


class Worker:
    def __init__(self, stored: list[Any], options: RunOptions) -> None:
        import ray

        self._folder = tempfile.TemporaryDirectory()
        self._classifiers = []
        for number, files in enumerate(ray.get(stored[0])):
            folder = Path(self._folder.name, str(number))
            folder.mkdir()
            for name, content in files.items():
                (folder / name).write_bytes(content)
            self._classifiers.append(Classifier(folder, options))

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        jobs = [Job(*job) for job in json.loads(row["jobs"])]
        scored = [
            (s.key, s.reader, s.is_foreign, s.sentences, s.logits.tolist(), s.domains)
            for s in score_batch(self._classifiers, jobs)
        ]
        return {"number": row["number"], "scored": json.dumps(scored)}


def _decoded(answer: bytes) -> list[Scored]:
    return [
        Scored(
            key,
            reader,
            is_foreign,
            [Sentence(*sentence) for sentence in sentences],
            np.array(logits, np.float32).reshape(-1, len(KINDS)),
            domains,
        )
        for key, reader, is_foreign, sentences, logits, domains in json.loads(answer)
    ]


@contextmanager
def _connected(address: str) -> Iterator[dict[str, float]]:
    """Yields the cluster's resources. A connection that the caller made is used, and left open."""
    if address == LOCAL:
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # loopback, on any system
    import ray
    import ray.data

    is_ours = not ray.is_initialized()
    if is_ours:
        local: dict[str, Any] = {"include_dashboard": False} if address == LOCAL else {}
        try:
            with no_reporting():
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **local)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise SetupError(
                f"{address}: no Ray cluster answers ({error}). Check it, or use --ray local."
            ) from error
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
    try:
        yield ray.cluster_resources()
    finally:
        if is_ours:
            ray.shutdown()
