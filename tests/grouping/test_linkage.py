import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from suggestmine.encoder.embedder import unit_rows
from suggestmine.grouping import neighbours
from suggestmine.grouping.assignment import Candidate, Closeness, assign_groups
from suggestmine.grouping.linkage import cluster
from suggestmine.grouping.neighbours import NEIGHBOURS, close_pairs

CLOSENESS = Closeness(centring=0.5, floor=0.5)


def blobs(count, centres, spread, seed=0):
    random = np.random.default_rng(seed)
    truth = random.integers(centres, size=count)
    points = random.normal(size=(centres, 48))[truth] + spread * random.normal(size=(count, 48))
    return unit_rows(points.astype(np.float32)), truth


@pytest.mark.parametrize("seed", range(3))
def test_it_is_average_linkage(seed):
    vectors, _ = blobs(300, 40, 1.0, seed)
    reference = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=0.5
    )
    assert adjusted_rand_score(reference.fit_predict(vectors), cluster(vectors.copy(), 0.5)) > 0.99


def test_the_approximate_search_finds_the_same_groups(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    vectors, truth = blobs(6000, 150, 0.5)
    assert adjusted_rand_score(truth, cluster(vectors, 0.5)) > 0.99


def test_many_equal_vectors_make_one_group():
    assert set(cluster(np.full((500, 4), 0.5, np.float32), 0.5)) == {0}


def test_row_order_changes_no_id():
    vectors, _ = blobs(200, 30, 1.0)
    candidates = [Candidate(f"w{n}") for n in range(200)]
    order = np.random.default_rng(1).permutation(200)
    groups = assign_groups(candidates, vectors, CLOSENESS)
    shuffled = assign_groups([candidates[n] for n in order], vectors[order], CLOSENESS)
    assert shuffled == [groups[n] for n in order] and 10 < len(set(groups)) < 150


def test_known_groups_take_members_but_never_merge():
    vectors = unit_rows(np.array([[1, 0, 0], [1, 0.3, 0], [1, 0.28, 0], [0, 0, 1]], np.float32))
    known = {"a": "first", "b": "second", "c": None, "d": None}
    groups = assign_groups([Candidate(k, group=g) for k, g in known.items()], vectors, CLOSENESS)
    assert groups == ["first", "second", "second", "gd"]


def test_two_tight_requests_on_one_topic_stay_apart():
    vectors = unit_rows(np.repeat(np.array([[1, 1, 0], [1, 0, 1]], np.float32), 10, axis=0))
    assert len(set(cluster(vectors.copy(), 0.3))) == 1
    assert len(set(cluster(vectors.copy(), 0.3, cohesion=0.6))) == 2


def test_each_row_gets_its_nearest_others_above_the_floor_and_no_more_among_equals():
    vectors = unit_rows(np.random.default_rng(0).normal(size=(300, 6)).astype(np.float32))
    vectors[:40] = vectors[0]
    asking, floor = np.arange(20, 300), 0.8
    pairs, similarity = close_pairs(vectors, asking, floor), vectors @ vectors.T
    for row in asking:
        others = np.sort(np.delete(similarity[row], row))[-NEIGHBOURS:]
        found = pairs[pairs[:, 0] == row, 1]
        assert row not in found
        np.testing.assert_allclose(
            np.sort(similarity[row, found]), others[others >= floor], atol=1e-6
        )
