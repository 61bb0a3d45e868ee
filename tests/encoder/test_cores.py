from threadpoolctl import threadpool_info, threadpool_limits

from suggestmine import Progress, mine
from suggestmine.encoder.cores import numpy_threads


def fewest_blas_threads():
    return min(own["num_threads"] for own in threadpool_info() if own["user_api"] == "blas")


def test_numpy_keeps_to_the_cores_that_mining_may_use(tmp_path, monkeypatch):
    seen = []

    class Watching(Progress):
        def step(self, task, done, total):
            seen.append(fewest_blas_threads())

    monkeypatch.setenv("SUGGESTMINE_THREADS", "1")
    with threadpool_limits(2):
        mine(["Please add a dark mode."], tmp_path, progress=Watching())
        assert set(seen) == {1} and fewest_blas_threads() == 2


def test_a_lower_limit_of_the_users_own_stands():
    with threadpool_limits(1), numpy_threads(4):
        assert fewest_blas_threads() == 1
