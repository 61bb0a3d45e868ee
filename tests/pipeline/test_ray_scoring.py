"""A real Ray cluster on loopback: a head with no cores, and two workers."""

import os
import signal
import threading
import time

import pyarrow.dataset
import pytest

from suggestmine import InputError, Progress, findings, mine, mine_to_parquet
from suggestmine.pipeline import parquet_output, ray_scoring, scoring

THINGS = ["timer", "map", "calendar", "dark mode", "printer", "search box"]
REVIEWS = [
    {"id": n, "review": f"I have cooked {n + 1000} meals with it. Please add a {THINGS[n % 6]}."}
    for n in range(600)
]


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(scoring, "_BATCH_CHARS", 1500)


@pytest.fixture
def two_workers(monkeypatch):
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    from ray.cluster_utils import Cluster

    memory = {"object_store_memory": 100_000_000}
    with ray_scoring.no_reporting():
        nodes = Cluster(True, head_node_args={"num_cpus": 0, "include_dashboard": False, **memory})
        for _ in range(2):
            nodes.add_node(num_cpus=1, **memory)
    assert nodes.address.startswith("127.0.0.1:")
    yield nodes
    nodes.shutdown()


def test_the_findings_are_those_of_a_local_run_though_a_worker_is_killed(
    two_workers, tmp_path, monkeypatch
):
    busy = tmp_path / "busy"
    busy.mkdir()
    killed = []

    class Watched(ray_scoring.Worker):
        def __call__(self, row):
            (busy / str(os.getpid())).touch()
            while not (busy.parent / "killed").exists():
                time.sleep(0.05)
            return super().__call__(row)

    def kill_one_mid_batch():
        deadline = time.monotonic() + 300
        while len(list(busy.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        try:
            victim, _ = (int(path.name) for path in busy.iterdir())
            os.kill(victim, signal.SIGKILL)
            killed.append(victim)
        finally:
            (tmp_path / "killed").touch()

    monkeypatch.setattr(ray_scoring, "Worker", Watched)
    threading.Thread(target=kill_one_mid_batch, daemon=True).start()
    reviews = [*REVIEWS, {"id": 600, "review": "Il faudrait vraiment ajouter un mode sombre."}]
    mine(reviews, tmp_path / "ray", ray=two_workers.address, languages="all")
    mine(reviews, tmp_path / "local", languages="all")
    assert killed
    assert findings(tmp_path / "ray") == findings(tmp_path / "local")
    assert len(findings(tmp_path / "ray")) == len(reviews)


class StopsAt(Progress):
    def step(self, task, done, total):
        if done == 50:
            raise KeyboardInterrupt


def test_parquet_resumes_with_nothing_lost_or_doubled(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_output, "PART_RECORDS", 20)
    with pytest.raises(KeyboardInterrupt):
        mine_to_parquet(REVIEWS[:70], tmp_path, progress=StopsAt())
    assert len(list(tmp_path.glob("kind=request/*.parquet"))) == 2
    summary = mine_to_parquet(REVIEWS[:70], tmp_path)
    rows = pyarrow.dataset.dataset(tmp_path, partitioning="hive").to_table().to_pylist()
    assert [int(row["record_id"]) for row in rows] == list(range(70))
    assert (summary.records, summary.sentences, summary.kinds) == (70, 140, {"request": 70})
    assert all(
        REVIEWS[int(r["record_id"])]["review"][r["start"] : r["end"]] == r["text"] for r in rows
    )
    with pytest.raises(InputError, match="other input"):
        mine_to_parquet(REVIEWS[100:170], tmp_path)
